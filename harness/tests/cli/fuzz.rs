use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::{Place, Ran};

/// The summary without what depends on the clock.
fn counts(mut summary: Value) -> Value {
    summary.as_object_mut().unwrap().retain(|key, _| !key.ends_with("_seconds") && key != "timeline");
    summary
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}

/// Starts a campaign in `out`, and waits until it has saved `progress`.
fn start(place: &Place, line: &str, progress: &str) -> Child {
    let child = place.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(progress, || {
        fs::read_to_string(place.path("out/campaign.json")).is_ok_and(|state| state.contains(progress))
    });
    child
}

fn interrupt(child: Child) -> Ran {
    kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_seeded_campaign_agrees_and_is_the_same_on_any_number_of_workers() {
    let run = |jobs| Place::new().run(&format!("fuzz --cases 1500 --seed 3 --json --jobs {jobs}")).exits(0).json();
    let summary = run(1);
    let count = |key: &str| summary[key].as_u64().unwrap();
    assert_eq!(count("cases"), 1500);
    assert!(count("agreed") > 1250 && count("jumped") > 300 && count("median_events") >= 20, "{summary}");
    assert_eq!(counts(summary), counts(run(3)));
}

#[test]
fn an_interrupted_campaign_gives_a_summary_and_keeps_others_out_of_its_folder() {
    let place = Place::new();
    let night = start(&place, "fuzz --time 8h --seed 1 --out out --jobs 1 --json", "seed");
    place.run("fuzz --cases 1 --out out").exits(2).says("another framediff is using it");
    assert_eq!(interrupt(night).exits(0).json()["interrupted"], true);
    place.run("fuzz --cases 1 --seed 2 --out out").exits(2).says("unfinished campaign with seed 1");
    place.run("check --out out").exits(2).says("holds a fuzzing campaign");
}

#[test]
fn a_killed_campaign_resumes_to_the_same_findings_and_leaves_no_worker() {
    let line = "fuzz --hazards --cases 2000 --seed 1 --reduce-time 0 --out out --jobs 2 --json";
    let place = Place::new();
    let mut killed = start(&place, line, "reproducer");
    let tasks = fs::read_dir(format!("/proc/{}/task", killed.id())).into_iter().flatten().flatten();
    let workers: String = tasks.flat_map(|task| fs::read_to_string(task.path().join("children"))).collect();
    killed.kill().unwrap();
    killed.wait().unwrap();
    let is_alive = |pid| fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    wait_until("the workers are gone", || !workers.split_whitespace().any(is_alive));

    let findings = |ran: Ran| -> Vec<_> {
        let summary = ran.exits(1).json();
        assert_eq!(summary["cases"], 2000);
        summary["findings"].as_array().unwrap().iter().map(|finding| finding["reproducer"].clone()).collect()
    };
    let resumed = findings(place.run(line).says("resuming the campaign"));
    assert_eq!(resumed, findings(Place::new().run(line)));
    place.run(&format!("check {}", resumed[0])).exits(1).says("hazard: K");
}

#[test]
fn a_finished_campaign_is_extended_by_a_higher_limit_and_otherwise_set_aside() {
    let place = Place::new();
    place.run("fuzz --cases 50 --out out").exits(0);
    place.run("fuzz --cases 90 --out out").exits(0).says("after 50 cases");
    place.run("fuzz --cases 20 --out out").exits(0).says("previous-1");
    assert!(place.read("out/previous-1/summary.json").contains("\"cases\": 90"));
    assert!(place.read("out/summary.json").contains("\"cases\": 20"));
}

#[test]
fn a_damaged_or_unwritable_folder_gets_a_clear_error() {
    let place = Place::new().with("damaged/campaign.json", "{\"format\": 1, \"camp").with("blocked/summary.json/x", "");
    place.run("fuzz --cases 1 --out damaged").exits(2).says("cannot resume from damaged/campaign.json");
    assert_eq!(place.read("damaged/campaign.json"), "{\"format\": 1, \"camp");
    place.run("fuzz --cases 1 --out blocked").exits(3).says("cannot write blocked/summary.json");
}
