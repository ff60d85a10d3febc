//! What a run can wait for, whether that holds, and how soon it can by the speed of light.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::CheckedSub;

use crate::base::{Error, Monitor};
use crate::build::FindOptions;
use crate::build::find::Form;
use crate::geometry::Rect;
use crate::universe::Universe;

/// Something that holds in some generations.
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub enum Condition {
    /// The measure is this or more.
    AtLeast(Measure, BigUint),
    /// The measure is this or less.
    AtMost(Measure, BigUint),
    /// A cell is alive in this window.
    Enters(Rect),
    /// [`Universe::find`] finds this object in some orientation and, if it is periodic, in some phase.
    Has(Universe),
    /// Only the final objects are left, as at the lifespan of an analysis.
    Settled,
}

/// A number that every generation has. Those of an empty pattern are 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Measure {
    /// The number of live cells.
    Population,
    /// The columns of the bounding box.
    Width,
    /// Its rows.
    Height,
}

impl Measure {
    fn of(self, pattern: &Universe) -> BigUint {
        match self {
            Self::Population => pattern.population(),
            Self::Width => pattern.bounding_box().map(|it| it.width()).unwrap_or_default(),
            Self::Height => pattern.bounding_box().map(|it| it.height()).unwrap_or_default(),
        }
    }
}

/// Tests generations, and remembers what makes the next test cheaper.
#[derive(Default)]
pub struct Tester {
    /// Those of the object that is looked for, in even and in odd generations.
    forms: [Option<Vec<Form>>; 2],
    /// How much room there was around the window.
    margin: BigUint,
}

impl Tester {
    /// The generations that have to pass before the condition can hold: 0 if it does now.
    pub fn least_wait(
        &mut self,
        condition: &Condition,
        now: &Universe,
        monitor: &mut Monitor,
    ) -> Result<BigUint, Error> {
        let (rule, range) = (now.rule(), BigUint::from(now.rule().range()));
        let light_is_limit = rule.grid().is_none() && !rule.fills_empty_space();
        let unless = |holds: bool| BigUint::from(!holds);
        Ok(match condition {
            Condition::AtLeast(measure, least)
                if light_is_limit && *measure != Measure::Population =>
            {
                least.checked_sub(&measure.of(now)).unwrap_or_default().div_ceil(&(range * 2u8))
            }
            Condition::AtLeast(measure, least) if light_is_limit && measure.of(now) < *least => {
                // The box has to have room for so many cells.
                let side = now.bounding_box().map(|it| it.longer_side()).unwrap_or_default();
                (least.sqrt().checked_sub(&side).unwrap_or_default() / (range * 2u8))
                    .max(1u8.into())
            }
            Condition::AtLeast(measure, least) => unless(measure.of(now) >= *least),
            Condition::AtMost(measure, most) => unless(measure.of(now) <= *most),
            Condition::Enters(window) => match self.room_around(window, now)? {
                Some(margin) if light_is_limit => margin / range + 1u8,
                margin => unless(margin.is_none()),
            },
            Condition::Has(object) => {
                let forms = self.forms(object, now, monitor)?;
                unless(now.occurrences(forms, &[], monitor)?.count() != BigUint::ZERO)
            }
            Condition::Settled => unless(false),
        })
    }

    /// A margin by which the window can be widened and stay empty, unless it has a cell.
    fn room_around(&mut self, window: &Rect, now: &Universe) -> Result<Option<BigUint>, Error> {
        let Some(bounds) = now.bounding_box() else { return Ok(Some(BigUint::ZERO)) };
        let gaps = [
            window.left() - bounds.right(),
            bounds.left() - window.right(),
            window.top() - bounds.bottom(),
            bounds.top() - window.bottom(),
        ];
        if let Some(margin) = gaps.into_iter().max().and_then(|gap| (gap - 1u8).to_biguint()) {
            self.margin = margin;
            return Ok(Some(self.margin.clone()));
        }
        self.margin = &self.margin * 2u8 + 1u8;
        while now.cropped(&window.widened(self.margin.clone()))?.bounding_box().is_some() {
            if self.margin == BigUint::ZERO {
                return Ok(None);
            }
            self.margin >>= 1;
        }
        Ok(Some(self.margin.clone()))
    }

    pub fn forms(
        &mut self,
        object: &Universe,
        now: &Universe,
        monitor: &mut Monitor,
    ) -> Result<&[Form], Error> {
        Ok(match &mut self.forms[usize::from(now.rule().is_odd_time(now.generation()))] {
            Some(forms) => forms,
            none => {
                let mut options = FindOptions {
                    any_phase: true,
                    any_orientation: true,
                    ..FindOptions::default()
                };
                let mut forms = now.forms_of(object, &options, monitor);
                if let Err(Error::Invalid(_)) = forms {
                    options.any_phase = false;
                    forms = now.forms_of(object, &options, monitor);
                }
                none.insert(forms?)
            }
        })
    }
}

impl Condition {
    /// Reads `population>=N`, `width<=N` and the like, `enters=LEFT,TOP,WIDTH,HEIGHT`, `has=PATTERN` or
    /// `settled`. The caller says how numbers are written, and what a PATTERN means.
    pub fn parse<E: From<Error>>(
        text: &str,
        number: impl Fn(&str) -> Result<BigInt, E>,
        pattern: impl FnOnce(&str) -> Result<Universe, E>,
    ) -> Result<Self, E> {
        let refusal = |why: &str| E::from(Error::Invalid(why.to_owned()));
        let (key, value) =
            text.split_once('=').map_or((text, ""), |(key, value)| (key, value.trim()));
        let key = key.replace(char::is_whitespace, "").to_ascii_lowercase();
        let measures = [
            ("population", Measure::Population),
            ("width", Measure::Width),
            ("height", Measure::Height),
        ];
        let measure =
            |sign| measures.iter().find(|it| key.strip_suffix(sign) == Some(it.0)).map(|it| it.1);
        let bound =
            || number(value)?.to_biguint().ok_or_else(|| refusal("the bound cannot be negative"));
        Ok(match (key.as_str(), measure('>'), measure('<')) {
            (_, Some(measure), _) => Self::AtLeast(measure, bound()?),
            (_, _, Some(measure)) => Self::AtMost(measure, bound()?),
            ("settled", ..) if !text.contains('=') => Self::Settled,
            ("has", ..) if !value.is_empty() => Self::Has(pattern(value)?),
            ("enters", ..) => {
                let numbers = value.split(',').map(&number).collect::<Result<Vec<_>, E>>()?;
                let window = <[BigInt; 4]>::try_from(numbers)
                    .ok()
                    .and_then(|[x, y, width, height]| Rect::new(x, y, width, height));
                Self::Enters(window.ok_or_else(|| {
                    refusal("write enters=LEFT,TOP,WIDTH,HEIGHT, with a size of at least 1")
                })?)
            }
            _ => {
                return Err(refusal(
                    "write population, width or height with >= or <= and a number (in quotes, in a shell), \
                 enters=LEFT,TOP,WIDTH,HEIGHT, has=PATTERN or settled",
                ));
            }
        })
    }
}
