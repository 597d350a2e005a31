//! What `make mutants` runs on each mutant of the engine: the corpus, a scan, then a short campaign.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

fn conforms(folder: &TempDir, line: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framediff"));
    let output = command.args(line.split(' ')).arg("--json").current_dir(folder).output().unwrap();
    assert!(output.status.success(), "framediff {line}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_corpus_and_a_short_campaign_find_nothing() {
    let folder = TempDir::new().unwrap();
    for file in conforms(&folder, "check")["not_compared"].as_array().unwrap() {
        assert_eq!(file["expected"], true, "{file}");
    }
    conforms(&folder, "generate --seed 1 --count 300 --out programs");
    let scanned = conforms(&folder, "scan programs");
    assert!(scanned["jump_verdicts"].as_u64().unwrap() > 10_000, "too few jumps are compared: {scanned}");
    // Each run resumes the one before, so a mutant that is caught early costs little.
    for cases in [1_000, 5_000, 20_000] {
        let summary = conforms(&folder, &format!("fuzz --seed 1 --cases {cases} --reduce-time 0 --out out"));
        let agreed = summary["agreed"].as_u64().unwrap();
        assert!(agreed * 100 > cases * 94, "too many cases are not compared: {summary}");
    }
}
