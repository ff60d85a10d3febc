//! How much memory the system allows this process.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, System};

/// The machine's memory, or the limit of a control group that this process is in if that is less.
pub fn memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    machine.into_iter().chain(control_group(&groups, Path::new("/sys/fs/cgroup"))).min()
}

/// The least limit on the groups that `/proc/self/cgroup` lists, and on those above them. Past
/// `memory.high` a process is not killed, but slowed to a crawl.
fn control_group(groups: &str, mount: &Path) -> Option<u64> {
    let least_above = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let files: &[_] = match controllers {
            "" => &["memory.max", "memory.high"],
            _ if controllers.split(',').any(|name| name == "memory") => &["memory.limit_in_bytes"],
            _ => return None,
        };
        // A container may see its own group as the root, and none of the folders below.
        let folders = Path::new(group.trim_start_matches('/')).ancestors();
        let folders = folders.map(|folder| mount.join(controllers).join(folder));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(least_above).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{content}\n")).unwrap();
        }
        control_group(groups, mount.path())
    }

    #[test]
    fn the_least_limit_on_the_way_to_the_root_counts() {
        let (groups, own) = ("0::/user/job\n", ("user/job/memory.max", "max"));
        assert_eq!(limit(groups, &[own, ("user/other/memory.max", "5")]), None);
        assert_eq!(limit(groups, &[own, ("user/memory.max", "700")]), Some(700));
        assert_eq!(
            limit(groups, &[("user/job/memory.high", "600"), ("memory.max", "700")]),
            Some(600)
        );
        assert_eq!(
            limit(groups, &[("user/job/memory.max", "600"), ("user/memory.high", "50")]),
            Some(50)
        );
    }

    #[test]
    fn the_first_version_of_control_groups_is_read_too() {
        let groups = "5:cpu,cpuacct:/a\n4:memory:/docker/id\n0::/\n";
        assert_eq!(limit(groups, &[("memory/memory.limit_in_bytes", "800")]), Some(800));
        assert_eq!(limit(groups, &[("memory/docker/id/memory.limit_in_bytes", "9")]), Some(9));
    }
}
