use super::*;

#[test]
fn a_story_is_saved_and_a_stale_revision_is_refused() {
    let (bench, ids) = starved_pair();
    let stale = bench.app.publish.add_story(draft(&bench, &ids)).unwrap();
    let mut edited = stale.clone();
    edited.story.title = "The lost ship".into();
    let saved = bench.app.publish.save_story(edited).unwrap();
    assert!(bench.app.publish.save_story(stale).is_err());
    assert_eq!((saved.revision, bench.app.publish.story(&saved.id[..6]).unwrap()), (2, saved.clone()));
}

#[test]
fn a_story_outlives_removal_and_a_rebuild() {
    let (mut bench, ids) = starved_pair();
    let saved = bench.app.publish.add_story(draft(&bench, &ids)).unwrap();
    bench.app.publish.set_story_removed(&saved.id, true).unwrap();
    assert!(bench.app.publish.stories().unwrap().is_empty() && bench.app.publish.story(&saved.id).is_err());
    bench.app.publish.set_story_removed(&saved.id, false).unwrap();
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(text_of(&bench.app.publish.story(&saved.id).unwrap()), text_of(&saved));
}
