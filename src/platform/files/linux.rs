//! What Linux knows of a drive.

use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;
use std::{fs, io};

use rustix::fs::{major, minor, statvfs};

/// Where udev links each drive by its UUID or serial number. Anyone may read it; containers lack it.
const BY_UUID: &str = "/dev/disk/by-uuid";

/// The identity of the file system whose top folder this is, if anything lasting is known of it.
pub(crate) fn volume_of(top: &Path) -> io::Result<Option<String>> {
    let (device, id) = (fs::metadata(top)?.dev(), statvfs(top)?.f_fsid);
    // ext4, Btrfs and ZFS make this from their UUID. XFS, FAT and NTFS only repeat the device number.
    if id != 0 && id != device {
        return Ok(Some(format!("id:{id:016x}")));
    }
    let mounts = fs::read("/proc/self/mountinfo").unwrap_or_default();
    Ok(uuid_of(device, BY_UUID.as_ref()).or_else(|| share_of(device, &String::from_utf8_lossy(&mounts))))
}

fn uuid_of(device: u64, links: &Path) -> Option<String> {
    let is_it = |drive: fs::Metadata| drive.file_type().is_block_device() && drive.rdev() == device;
    let link = fs::read_dir(links).ok()?.flatten().find(|link| fs::metadata(link.path()).is_ok_and(is_it))?;
    Some(format!("uuid:{}", link.file_name().display()))
}

/// What a network or FUSE mount is of, such as `nas:/videos`.
fn share_of(device: u64, mounts: &str) -> Option<String> {
    let number = format!("{}:{}", major(device), minor(device));
    let mount = mounts.lines().find(|mount| mount.split(' ').nth(2) == Some(&number))?;
    let source = mount.split_once(" - ")?.1.split(' ').nth(1)?;
    // A source can hold a password, and so is not stored as it is.
    (!source.starts_with("/dev/")).then(|| format!("share:{:.16}", blake3::hash(source.as_bytes()).to_hex()))
}

#[cfg(test)]
mod tests {
    use rustix::fs::makedev;

    use super::*;

    #[test]
    fn a_share_is_known_by_its_source_whatever_its_number() {
        let mounts = "31 2 8:17 / /mnt/usb rw shared:1 - exfat /dev/sdb1 rw\n\
                      32 2 0:51 / /mnt/a rw shared:2 master:1 - nfs4 nas:/videos rw\n\
                      33 2 0:52 / /mnt/b\\040c rw - nfs nas:/videos rw\n\
                      34 2 0:53 / /mnt/d rw - nfs4 nas:/other rw\n";
        let [first, again, other, unlisted] = [51, 52, 53, 54].map(|it| share_of(makedev(0, it), mounts));
        assert!(first.is_some() && first == again && other.is_some() && other != first);
        assert_eq!((unlisted, share_of(makedev(8, 17), mounts)), (None, None));
    }

    #[test]
    fn a_drive_is_known_by_the_link_to_its_device() {
        let mut nodes = fs::read_dir("/dev").unwrap().flatten();
        let Some(drive) = nodes.find(|it| it.file_type().is_ok_and(|kind| kind.is_block_device())) else {
            return eprintln!("skipped: there is no block device to link to");
        };
        let (links, device) = (tempfile::tempdir().unwrap(), drive.metadata().unwrap().rdev());
        std::os::unix::fs::symlink(drive.path(), links.path().join("12AB-34CD")).unwrap();
        assert_eq!(uuid_of(device, links.path()).as_deref(), Some("uuid:12AB-34CD"));
        assert_eq!(uuid_of(device + 1, links.path()), None);
    }
}
