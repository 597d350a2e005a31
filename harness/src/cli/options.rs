//! The options that say what is compared with what, and how.

use std::time::Duration;

use clap::Args;
use framediff_protocol::Detail;

use crate::compare::Setup;
use crate::diff::{Aspect, Rules};
use crate::subjects::Side;

/// Far below what would overflow a clock.
const LONGEST_TIME: Duration = Duration::from_hours(365 * 24);

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text).or_else(|_| humantime::parse_duration(&format!("{text}s"))) {
        Ok(time) if time <= LONGEST_TIME => Ok(time),
        _ => Err("expected a time of up to a year, such as 90s, 10m or 8h".into()),
    }
}

/// A time in which something has to get done.
pub fn positive_duration(text: &str) -> Result<Duration, String> {
    Some(duration(text)?).filter(|time| !time.is_zero()).ok_or_else(|| "expected a time above zero".into())
}

/// Any side but the engine, which is there to be judged.
pub fn reference(name: &str) -> Result<Side, String> {
    Some(name.parse()?).filter(|side| *side != Side::Engine).ok_or_else(|| "the engine cannot be the reference".into())
}

/// What to compare with what.
#[derive(Args)]
pub struct Sides {
    /// What to judge: a command that runs a Python file, `engine`, or `embedded`
    #[arg(long, value_name = "CMD", default_value = "engine")]
    subject: Side,
    /// What to judge it by: a command that runs a Python file, or `embedded`
    #[arg(long, value_name = "CMD", default_value = "embedded", value_parser = reference)]
    reference: Side,
    /// Report only these aspects
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    aspects: Vec<Aspect>,
    /// Also compare these details, which implementations may fairly vary [default: all, for the engine]
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    details: Vec<Detail>,
    /// Compare every detail
    #[arg(long, conflicts_with = "details")]
    strict: bool,
    /// The least time that a command is given for one run; longer programs get more [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    timeout: Option<Duration>,
}

impl Sides {
    pub fn setup(&self) -> Setup {
        let Sides { subject, reference, aspects, details, strict, timeout } = self;
        let is_strict = *strict || (details.is_empty() && !subject.is_external() && !reference.is_external());
        let mut rules = Rules::strict();
        rules.aspects.retain(|aspect| aspects.is_empty() || aspects.contains(aspect));
        rules.details.retain(|detail| is_strict || details.contains(detail));
        let default = Setup::default();
        Setup {
            subject: subject.clone(),
            reference: reference.clone(),
            rules,
            timeout: timeout.unwrap_or(default.timeout),
            ..default
        }
    }
}
