//! Search and clustering at the size of an archive: `cargo bench --features internals --bench scale -- NAME`.

#[cfg(feature = "ffmpeg")]
mod clips;
mod clock;
mod crowd;
#[cfg(feature = "ffmpeg")]
mod fit;
mod generate;
mod generator;
#[cfg(feature = "ffmpeg")]
mod methods;
mod plot;
mod sets;
mod signatures;
mod videos;

/// Each takes the arguments after its name, and prints Markdown.
type Benchmark = fn(&[String]) -> Result<()>;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    #[cfg(feature = "ffmpeg")]
    ("fit", fit::run),
    ("crowd", crowd::run),
    ("generate", generate::run),
    ("glance", videos::glance::run),
    #[cfg(feature = "ffmpeg")]
    ("methods", methods::run),
    ("sets", sets::run),
    ("signatures", signatures::run),
    ("videos", videos::growth::run),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match BENCHMARKS.iter().find(|(name, _)| arguments.first().is_some_and(|first| first == name)) {
        Some((_, run)) => run(&arguments[1..]),
        None => {
            let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
            Err(format!("name one of: {}", names.join(", ")).into())
        }
    }
}
