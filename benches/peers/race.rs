//! Times commands in turn, round after round, so that a slow spell of the machine hits all alike.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A contender that takes longer than this runs in the first rounds only.
const SLOW: Duration = Duration::from_secs(8);
const SLOW_ROUNDS: usize = 3;

pub struct Race<'a> {
    folder: PathBuf,
    contenders: Vec<Contender<'a>>,
}

pub struct Contender<'a> {
    name: &'static str,
    args: Vec<String>,
    /// A program that its shell starts.
    needs: Option<&'static str>,
    exit_code: i32,
    stdin: Option<&'static str>,
    before: Box<dyn Fn() + 'a>,
    times: Vec<Duration>,
}

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// The judge that was just built, then the peers, then the rest.
fn search_path() -> String {
    let judge = Path::new(env!("CARGO_BIN_EXE_judge")).parent().unwrap();
    format!(
        "{}:{}/target/peers/bin:{}",
        judge.display(),
        env!("CARGO_MANIFEST_DIR"),
        std::env::var("PATH").unwrap()
    )
}

/// Found here, so that no contender pays for a search.
fn find(program: &str, folder: &Path) -> Option<PathBuf> {
    std::env::split_paths(&search_path())
        .chain([folder.to_owned()])
        .map(|place| place.join(program))
        .find(|path| path.is_file())
}

/// For preparing data.
pub fn run(folder: &Path, command: &str) {
    let output = Command::new("sh")
        .args(["-c", command])
        .current_dir(folder)
        .env("PATH", search_path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{command}: {output:?}");
}

impl<'a> Contender<'a> {
    pub fn new(name: &'static str, command: &str) -> Self {
        Self {
            name,
            args: shlex::split(command).unwrap(),
            needs: None,
            exit_code: 0,
            stdin: None,
            before: Box::new(|| {}),
            times: Vec::new(),
        }
    }

    /// Any other exit code stops the benchmark: a tool that gives up is not fast.
    pub fn exiting(self, exit_code: i32) -> Self {
        Self { exit_code, ..self }
    }

    pub fn needing(self, program: &'static str) -> Self {
        Self {
            needs: Some(program),
            ..self
        }
    }

    pub fn reading(self, file: &'static str) -> Self {
        Self {
            stdin: Some(file),
            ..self
        }
    }

    /// Done before each run, and not timed.
    pub fn after(self, before: impl Fn() + 'a) -> Self {
        Self {
            before: Box::new(before),
            ..self
        }
    }

    fn run(&self, folder: &Path, wrapper: &[&str]) -> Duration {
        (self.before)();
        let args: Vec<_> = wrapper
            .iter()
            .copied()
            .chain(self.args.iter().map(String::as_str))
            .collect();
        let mut command = Command::new(find(args[0], folder).unwrap());
        command
            .args(&args[1..])
            .current_dir(folder)
            .env("PATH", search_path())
            .env("XDG_CACHE_HOME", folder.join("cache"));
        // Cargo's own would make every dynamic program search more folders.
        command
            .env_remove("LD_LIBRARY_PATH")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.stdin(self.stdin.map_or_else(Stdio::null, |file| {
            fs::File::open(folder.join(file)).unwrap().into()
        }));
        let started = Instant::now();
        let status = command.status().unwrap();
        let elapsed = started.elapsed();
        assert_eq!(
            status.code(),
            Some(self.exit_code),
            "{}",
            self.args.join(" ")
        );
        elapsed
    }

    fn median(&self) -> Duration {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() / 2]
    }
}

impl<'a> Race<'a> {
    /// One untimed round first fills the caches.
    pub fn run(
        title: &str,
        folder: &Path,
        rounds: usize,
        all: impl IntoIterator<Item = Contender<'a>>,
    ) -> Self {
        println!("\n{title}");
        let (mut contenders, missing): (Vec<_>, Vec<_>) = all.into_iter().partition(|contender| {
            find(contender.needs.unwrap_or(&contender.args[0]), folder).is_some()
        });
        missing.iter().for_each(|contender| {
            println!("  {:<34}skipped: run benches/install-peers", contender.name)
        });
        for round in 0..=rounds {
            for contender in contenders
                .iter_mut()
                .filter(|contender| round <= SLOW_ROUNDS || contender.median() < SLOW)
            {
                let time = contender.run(folder, &[]);
                contender.times.extend((round > 0).then_some(time));
            }
        }
        contenders.iter().for_each(|contender| {
            println!("  {:<34}{:>10.1?}", contender.name, contender.median())
        });
        Self {
            folder: folder.to_owned(),
            contenders,
        }
    }

    fn get(&self, name: &str) -> Option<&Contender<'a>> {
        self.contenders
            .iter()
            .find(|contender| contender.name == name)
    }

    /// The median of the rounds' ratios, against the most that it should be.
    pub fn ratio(&self, ours: &str, theirs: &str, target: Option<f64>) -> &Self {
        if let (Some(left), Some(right)) = (self.get(ours), self.get(theirs)) {
            let mut ratios: Vec<_> = left
                .times
                .iter()
                .zip(&right.times)
                .map(|(left, right)| left.div_duration_f64(*right))
                .collect();
            ratios.sort_by(f64::total_cmp);
            let ratio = ratios[ratios.len() / 2];
            let standing = target.map(|target| {
                format!(
                    "target {target:.3}: {}",
                    if ratio <= target { "met" } else { "MISSED" }
                )
            });
            println!(
                "  = {ours} / {theirs}: {ratio:.3}  {}",
                standing.unwrap_or_default()
            );
        }
        self
    }

    /// By GNU time, in a run of its own: a child of this process would inherit its peak.
    pub fn memory(&self, name: &str) -> &Self {
        if let Some(contender) = self
            .get(name)
            .filter(|_| Path::new("/usr/bin/time").exists())
        {
            contender.run(&self.folder, &["/usr/bin/time", "-f", "%M", "-o", "peak"]);
            let kib: f64 = fs::read_to_string(self.folder.join("peak"))
                .unwrap()
                .lines()
                .last()
                .unwrap()
                .parse()
                .unwrap();
            println!("  = {name}: {:.1} MiB", kib / 1024.0);
        }
        self
    }
}
