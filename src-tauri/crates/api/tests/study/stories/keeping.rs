use super::*;

#[test]
fn a_story_is_saved_and_a_stale_revision_is_refused() {
    let (bench, ids) = starved_pair();
    let stale = bench.add_story(draft(&bench, &ids)).unwrap();
    let mut edited = stale.clone();
    edited.story.title = "The lost ship".into();
    let saved = bench.save_story(edited).unwrap();
    assert!(bench.save_story(stale).is_err());
    assert_eq!((saved.revision, bench.story(&saved.id[..6]).unwrap()), (2, saved.clone()));
}

#[test]
fn a_story_outlives_removal_and_a_rebuild() {
    let (mut bench, ids) = starved_pair();
    let saved = bench.add_story(draft(&bench, &ids)).unwrap();
    bench.set_story_removed(&saved.id, true).unwrap();
    assert!(bench.stories().unwrap().is_empty() && bench.story(&saved.id).is_err());
    bench.set_story_removed(&saved.id, false).unwrap();
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(text_of(&bench.story(&saved.id).unwrap()), text_of(&saved));
}
