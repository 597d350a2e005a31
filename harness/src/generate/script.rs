//! Debugger scripts. A script is a few moves, and a move is one step or several that belong together.

use std::num::NonZeroU32;

use framediff_protocol::{Action, EventKind, Literal, Script, Step, Target, Trigger};

use super::dice::Dice;
use super::site::{Site, Sites};
use super::{Features, Focus};

const SCRIPTS: u32 = 16;
/// A long run gets fewer scripts, so that no program takes more than about this many events.
const EVENT_BUDGET: u32 = 4_000;
/// A program gets every jump pair if it has no more than this many lines.
const SMALL_PROGRAM: i32 = 10;

const NAMES: [&str; 8] = ["a", "b", "c", "x", "v", "extra", "extra", "y"];
const HIDDEN_NAMES: [&str; 5] = [".0", "__class__", "__classdict__", "__conditional_annotations__", ".type_params"];
const EXCEPTIONS: [&str; 6] = ["ValueError", "ValueError", "KeyError", "StopIteration", "GeneratorExit", "NameError"];

type Move = for<'a> fn(&mut Writer<'a>, &'a Site<'a>);

/// Weight, what it needs, the focus that it belongs to, and how to write it. Jumps in other frames are hazards when accepted, so they are rare.
const MOVES: [(usize, Features, Focus, Move); 13] = [
    (130, Features::JUMPS, Focus::Jump, |writer, site| writer.jump(site)),
    (16, Features::JUMPS, Focus::Jump, |writer, site| writer.jump_chain(site)),
    (14, Features::JUMPS, Focus::Jump, |writer, site| writer.jump_from_any_event(site)),
    (2, Features::JUMPS, Focus::Jump, |writer, site| writer.jump_in_caller(site)),
    (2, Features::JUMPS, Focus::Jump, |writer, site| writer.jump_and_raise(site)),
    (50, Features::empty(), Focus::LocalsProxy, |writer, site| writer.touch_locals(site)),
    (14, Features::empty(), Focus::LocalsProxy, |writer, site| writer.touch_caller(site)),
    (26, Features::empty(), Focus::LocalsProxy, |writer, site| writer.keep(site)),
    (14, Features::empty(), Focus::Program, |writer, site| writer.raise(site)),
    (12, Features::empty(), Focus::Program, |writer, site| writer.switch_tracing(site)),
    (10, Features::BYTECODE, Focus::Program, |writer, site| writer.step_opcodes(site)),
    (10, Features::C_API, Focus::LocalsProxy, |writer, site| writer.call_c_api(site)),
    (2, Features::empty(), Focus::LocalsProxy, |writer, site| writer.at(site, Target::Current, Action::Clear)),
];

pub(super) fn generate<'a>(sites: &'a Sites<'a>, dice: Dice<'a>, features: Features, focus: Focus) -> Vec<Script> {
    let mut writer = Writer { sites, dice, features, steps: Vec::new() };
    let focus = if focus == Focus::Jump && !features.contains(Features::JUMPS) { Focus::Program } else { focus };
    let count = (EVENT_BUDGET / sites.events.max(1)).clamp(2, SCRIPTS);
    let mut scripts: Vec<_> = (0..count).map(|_| writer.script(focus)).collect();
    if features.contains(Features::JUMPS) && focus != Focus::LocalsProxy && sites.last_line() <= SMALL_PROGRAM {
        scripts.extend(jump_pairs(sites));
    }
    scripts
}

/// A jump from each line that ran to each line of its function, and to the one after.
fn jump_pairs<'a>(sites: &'a Sites) -> impl Iterator<Item = Script> + 'a {
    sites.all.iter().filter(|site| site.kind == EventKind::Line && site.hit.get() == 1).flat_map(|site| {
        let function = &sites.functions[site.function];
        (function.first_line.max(1)..=function.last_line() + 1).map(|to| Script {
            steps: vec![Step {
                trigger: sites.trigger(site),
                target: Target::Current,
                action: Action::Jump { to: to.into() },
            }],
        })
    })
}

struct Writer<'a> {
    sites: &'a Sites<'a>,
    dice: Dice<'a>,
    features: Features,
    steps: Vec<Step>,
}

impl<'a> Writer<'a> {
    fn script(&mut self, focus: Focus) -> Script {
        let features = self.features;
        let is_broad = matches!(focus, Focus::Program | Focus::CodeObject);
        let moves = MOVES.iter().filter(|(_, needs, of, _)| features.contains(*needs) && (is_broad || *of == focus));
        for _ in 0..*self.dice.pick(&[1, 1, 2, 2, 3, 4]) {
            let site = self.site_where(|site| site.callers > 0);
            if let Some(write) = self.dice.weighted(moves.clone().map(|&(weight, _, _, write)| (weight, write))) {
                write(self, site);
            }
        }
        Script { steps: std::mem::take(&mut self.steps) }
    }

    /// A site that is likely, but not certain, to be a `preferred` one.
    fn site_where(&mut self, preferred: impl Fn(&Site) -> bool) -> &'a Site<'a> {
        let first = self.dice.pick(&self.sites.all);
        self.redraw(first, 2, preferred)
    }

    fn redraw(&mut self, mut site: &'a Site<'a>, draws: usize, wanted: impl Fn(&Site) -> bool) -> &'a Site<'a> {
        for _ in 0..draws {
            if wanted(site) {
                break;
            }
            site = self.dice.pick(&self.sites.all);
        }
        site
    }

    /// The site itself or a later one, more often near than far.
    fn site_after(&mut self, site: &Site) -> &'a Site<'a> {
        let index = self.sites.all.element_offset(site).unwrap_or(0);
        let later = &self.sites.all[index..];
        let reach = if self.dice.chance(50) { later.len().min(8) } else { later.len() };
        self.dice.pick(&later[..reach])
    }

    fn at(&mut self, site: &Site, target: Target, action: Action) {
        self.steps.push(Step { trigger: self.sites.trigger(site), target, action });
    }

    /// A step at the `nth` event of a kind in the site's function, on whichever line the run has got to.
    fn at_nth(&mut self, site: &Site, event: EventKind, nth: u32, action: Action) {
        let hit = NonZeroU32::new(nth).unwrap_or(NonZeroU32::MIN);
        let trigger = Trigger { event, line: None, hit, ..self.sites.trigger(site) };
        self.steps.push(Step { trigger, target: Target::Current, action });
    }

    fn jump_action(&mut self, site: &Site) -> Action {
        let function = &self.sites.functions[site.function];
        let span = (function.last_line() - function.first_line) as usize;
        let elsewhere = function.lines.iter().copied().filter(|&line| Some(line) != site.line);
        let line = match self.dice.below(100) {
            0..55 => self.dice.any(elsewhere).unwrap_or(function.first_line + 1),
            // These reach lines that did not run: handlers, other branches, nested definitions.
            55..78 => function.first_line + 1 + self.dice.below(span + 2) as i32,
            78..92 => site.line.unwrap_or(0) + self.dice.pick(&[1, 2, 3, -1, -2, 0]),
            92..95 => function.first_line,
            95..99 => self.dice.below(self.sites.last_line().max(0) as usize + 3) as i32,
            _ => return Action::Jump { to: *self.dice.pick(&[0, -1, 1 << 31, i64::MIN, i32::MAX.into()]) },
        };
        Action::Jump { to: line.into() }
    }

    fn line_site(&mut self, site: &'a Site<'a>) -> &'a Site<'a> {
        let functions = &self.sites.functions;
        self.redraw(site, 6, |site| site.kind == EventKind::Line && functions[site.function].lines.len() > 1)
    }

    fn jump_here(&mut self, site: &Site) {
        let jump = self.jump_action(site);
        self.at(site, Target::Current, jump);
    }

    fn jump(&mut self, site: &'a Site<'a>) {
        let site = self.line_site(site);
        self.jump_here(site);
    }

    /// A jump, then another in the same event or from wherever the first one leads.
    fn jump_chain(&mut self, site: &'a Site<'a>) {
        let site = self.line_site(site);
        self.jump_here(site);
        let (nth, action) = (site.lines_so_far + self.dice.below(4) as u32, self.jump_action(site));
        self.at_nth(site, EventKind::Line, nth, action);
    }

    /// Yields and resumptions accept jumps; the other events each refuse in their own words.
    fn jump_from_any_event(&mut self, site: &'a Site<'a>) {
        let functions = &self.sites.functions;
        let site = self.redraw(site, 6, |site| site.kind != EventKind::Line && functions[site.function].resumes);
        let site = self.redraw(site, 4, |site| site.kind != EventKind::Line);
        self.jump_here(site);
    }

    fn jump_in_caller(&mut self, site: &Site) {
        let anywhere = self.site_where(|_| true);
        let jump = self.jump_action(anywhere);
        self.at(site, Target::Caller(1), jump);
    }

    fn jump_and_raise(&mut self, site: &'a Site<'a>) {
        let site = self.line_site(site);
        self.jump_here(site);
        self.raise(site);
    }

    fn raise(&mut self, site: &Site) {
        let exception = self.dice.pick(&EXCEPTIONS).to_string();
        self.at(site, Target::Current, Action::Raise { exception });
    }

    fn key(&mut self, site: &Site) -> Literal {
        // Replacing a dunder name of a namespace says nothing about frames, and shows who runs the case.
        let present = site.locals.iter().map(|&(name, _)| name).filter(|name| !name.starts_with("__"));
        match self.dice.below(16) {
            0..9 => self.dice.any(present).unwrap_or("a").into(),
            9..14 => (*self.dice.pick(&NAMES)).into(),
            14 => (*self.dice.pick(&HIDDEN_NAMES)).into(),
            _ => self.dice.pick(&[Literal::Int(0), Literal::None, Literal::List(Vec::new())]).clone(),
        }
    }

    /// Small, so that a loop whose counter is overwritten still ends soon.
    fn value(&mut self) -> Literal {
        match self.dice.below(16) {
            0..11 => Literal::Int(self.dice.below(4) as i64),
            11 => Literal::Int(7),
            12 => Literal::None,
            13 => Literal::Bool(true),
            14 => "text".into(),
            _ => Literal::List(vec![Literal::Int(1), Literal::Int(2)]),
        }
    }

    /// Something to do to the `f_locals` of a frame like the site's.
    fn locals_action(&mut self, site: &Site) -> Action {
        let key = self.key(site);
        let choices = if self.features.contains(Features::WRITE_THROUGH) { 16 } else { 3 };
        match self.dice.below(choices) {
            0..2 => Action::Read { key },
            2 => Action::Inspect,
            3..10 => Action::Write { key, value: self.value() },
            10..12 => Action::Delete { key },
            12..14 => Action::Pop { key, default: self.dice.chance(50).then(|| self.value()) },
            _ => Action::Update { items: vec![(key, self.value()), (self.key(site), self.value())] },
        }
    }

    fn touch_locals(&mut self, site: &Site) {
        let action = self.locals_action(site);
        // Going back to a key that was written reaches the extra names of a frame.
        let written = if let Action::Write { key, .. } = &action { Some(key.clone()) } else { None };
        self.at(site, Target::Current, action);
        if let Some(key) = written.filter(|_| self.dice.chance(25)) {
            let action = match self.dice.below(3) {
                0 => Action::Read { key },
                1 => Action::Delete { key },
                _ => Action::Pop { key, default: None },
            };
            self.at(site, Target::Current, action);
        }
    }

    /// Something to do to a frame other than the event's.
    fn remote_action(&mut self, site: &Site) -> Action {
        match self.dice.below(16) {
            0..10 => self.locals_action(site),
            10..13 => Action::Clear,
            13 if self.features.contains(Features::C_API) => self.c_api_action(site),
            _ => self.tracing_action(),
        }
    }

    fn touch_caller(&mut self, site: &Site) {
        let links = 1 + self.dice.below(site.callers as usize) as u32;
        let action = self.remote_action(site);
        self.at(site, Target::Caller(links), action);
    }

    /// Keeps a frame and comes back to it, when it may be suspended or finished.
    fn keep(&mut self, site: &'a Site<'a>) {
        let site = self.redraw(site, 2, |site| site.kind == EventKind::Return);
        let name = format!("k{}", self.steps.len());
        self.at(site, Target::Current, Action::Keep { name: name.clone() });
        let mut later = site;
        for _ in 0..self.dice.below(4) {
            later = self.site_after(later);
            let jumps = self.features.contains(Features::JUMPS) && self.dice.chance(4);
            let action = if jumps { self.jump_action(site) } else { self.remote_action(site) };
            self.at(later, Target::Kept(name.clone()), action);
        }
    }

    fn tracing_action(&mut self) -> Action {
        match self.dice.below(if self.features.contains(Features::BYTECODE) { 8 } else { 6 }) {
            0..2 => Action::DropTrace,
            2 => Action::SetTrace,
            3..6 => Action::TraceLines { value: self.dice.chance(25) },
            _ => Action::TraceOpcodes { value: self.dice.chance(75) },
        }
    }

    /// Switches some tracing off, and perhaps back on from a frame that it calls.
    fn switch_tracing(&mut self, site: &Site) {
        let action = match self.dice.below(8) {
            0..2 => Action::ReturnNone,
            2 => Action::StopTracing,
            _ => self.tracing_action(),
        };
        let undo = match action {
            Action::TraceLines { value } => Action::TraceLines { value: !value },
            _ => Action::SetTrace,
        };
        self.at(site, Target::Current, action);
        let later = self.site_after(site);
        if later.callers > site.callers {
            self.at(later, Target::Caller(later.callers - site.callers), undo);
        }
    }

    /// Turns opcode events on, and acts in the middle of a line.
    fn step_opcodes(&mut self, site: &Site) {
        if self.dice.chance(70) {
            self.at(site, Target::Current, Action::SetTrace);
        }
        self.at(site, Target::Current, Action::TraceOpcodes { value: true });
        let action = match self.dice.below(8) {
            0..2 => Action::TraceOpcodes { value: false },
            2..4 => Action::Raise { exception: "ValueError".to_owned() },
            4 if self.features.contains(Features::JUMPS) => self.jump_action(site),
            _ => self.locals_action(site),
        };
        let nth = self.dice.between(1, 12) as u32;
        self.at_nth(site, EventKind::Opcode, nth, action);
    }

    fn c_api_action(&mut self, site: &Site) -> Action {
        match self.dice.below(6) {
            0 => Action::FastToLocals,
            1 => Action::LocalsToFast { clear: self.dice.chance(50) },
            2..4 => Action::GetVar { name: self.key(site) },
            _ => Action::GetLocals,
        }
    }

    /// Twice, since `PyEval_GetLocals` remembers its last answer.
    fn call_c_api(&mut self, site: &Site) {
        let (action, later) = (self.c_api_action(site), self.site_after(site));
        self.at(site, Target::Current, action.clone());
        self.at(later, Target::Current, action);
    }
}
