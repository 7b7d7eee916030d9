use super::*;

fn numbers(checkpoint: &Checkpoint, section: &str) -> Option<Vec<i64>> {
    checkpoint.restore(section, |input| (0..input.number()?).map(|_| input.signed()).collect()).unwrap()
}

fn store(checkpoint: &Checkpoint, section: &str, all: &[i64]) {
    let write = |out: &mut Encoder<'_>| {
        out.number(all.len() as u64)?;
        all.iter().try_for_each(|&number| out.signed(number))
    };
    checkpoint.save(section, write).unwrap();
}

#[test]
fn sections_outlive_each_other_and_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let (path, long) =
        (folder.path().join("run"), (-60_000..60_000).chain([i64::MIN, i64::MAX]).collect::<Vec<_>>());
    let first = Checkpoint::open(&path, "game".into()).unwrap();
    store(&first, "a/1", &long);
    store(&first.within("part"), "a/1", &[1]);
    store(&first.within("part"), "a/1", &[2]);
    let second = Checkpoint::open(&path, "game".into()).unwrap();
    for checkpoint in [first, second] {
        assert_eq!(numbers(&checkpoint, "a/1").as_ref(), Some(&long));
        assert_eq!(numbers(&checkpoint.within("part"), "a/1"), Some(vec![2]));
        assert_eq!(numbers(&checkpoint, "b/1"), None);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    store(&Checkpoint::open(&path, "game".into()).unwrap(), "a/1", &[5, 6, 7]);
    let good = fs::read(&path).unwrap();
    let changed = (0..good.len()).map(|at| [&good[..at], &[good[at] ^ 0x10], &good[at + 1..]].concat());
    for bad in
        changed.chain((0..good.len()).map(|end| good[..end].to_vec())).chain([[&good[..], &[0]].concat()])
    {
        fs::write(&path, &bad).unwrap();
        let error = Checkpoint::open(&path, "game".into()).err().unwrap().to_string();
        assert!(error.contains("is damaged"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), bad);
    }
}

#[test]
fn a_full_disk_keeps_the_last_good_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let checkpoint = Checkpoint::open(&path, "game".into()).unwrap();
    store(&checkpoint, "a/1", &[5]);
    let good = fs::read(&path).unwrap();
    let full =
        checkpoint.save("a/1", |out| out.bytes(&[0; 200_000]).and(Err(io::ErrorKind::StorageFull.into())));
    assert!(full.unwrap_err().to_string().contains("no storage space"));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (good, 1));
    assert_eq!(numbers(&checkpoint, "a/1"), Some(vec![5]));
}
