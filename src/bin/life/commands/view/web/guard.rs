//! Who may be served: only a request that has the token, names this machine, and comes from our own page.

use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use sha2::{Digest, Sha256};

/// Any port will do, since a tunnel has its own.
const HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Secrets {
    /// The first part of every path.
    pub token: String,
    /// It leads to the token, once. Other users can read the command line that starts a browser.
    ticket: Mutex<Option<String>>,
}

impl Secrets {
    pub fn new() -> anyhow::Result<Self> {
        let random = || {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes).map(|()| format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        Ok(Self { token: random()?, ticket: Mutex::new(Some(random()?)) })
    }

    pub fn ticket(&self) -> String {
        self.ticket.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default()
    }

    fn redeem(&self, given: &str) -> bool {
        self.ticket
            .lock()
            .is_ok_and(|mut ticket| ticket.take_if(|ticket| is_same(given, ticket)).is_some())
    }
}

/// By their hashes, so that the time taken tells nothing of the secret.
fn is_same(given: &str, secret: &str) -> bool {
    Sha256::digest(given) == Sha256::digest(secret)
}

fn is_from_here(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|it| it.to_str().ok()) else {
        return false;
    };
    let is_loopback =
        host.parse::<Authority>().is_ok_and(|it| HOSTS.contains(&it.host()) && !host.contains('@'));
    is_loopback
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

pub async fn admit(State(secrets): State<Arc<Secrets>>, request: Request, next: Next) -> Response {
    let path = request.uri().path().trim_start_matches('/');
    let (first, is_bare) = path.split_once('/').map_or((path, true), |(first, _)| (first, false));
    let refusal = |why| (StatusCode::FORBIDDEN, why).into_response();
    let mut response = match is_same(first, &secrets.token) {
        _ if !is_from_here(request.headers()) => {
            refusal("This viewer serves only its own page, at 127.0.0.1 or localhost.\n")
        }
        true if !is_bare => next.run(request).await,
        has_token if has_token || secrets.redeem(first) => {
            Redirect::to(&format!("/{}/", secrets.token)).into_response()
        }
        _ => refusal("Open the whole address that `life view --web` has printed.\n"),
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
