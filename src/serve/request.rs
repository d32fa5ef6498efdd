//! What a request's path and query say.

use std::error::Error as _;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use clap::builder::RangedU64ValueParser;
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgAction, Command};
use url::form_urlencoded;

use super::error::{ApiError, Result};
use super::token::TOKEN_PARAMETER;
use crate::Name;
use crate::present::key;

/// The item that the path's one variable part names.
pub struct Named(pub Name);

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Named> {
        let text = Path::<String>::from_request_parts(parts, state).await;
        let Path(text) =
            text.map_err(|_| ApiError::bad_request("the path is not UTF-8; give the item's key"))?;
        Ok(Named(key::name(&text)))
    }
}

/// The query, read as options of the tool: `min_length=90` is `--min-length=90`, and `all=true` is `--all`.
pub struct Options<T>(pub T);

impl<S: Sync, T: clap::Args> FromRequestParts<S> for Options<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Options<T>> {
        parse(parts.uri.query().unwrap_or_default()).map(Options)
    }
}

/// For a route that takes no parameters.
#[derive(clap::Args)]
pub struct NoOptions;

/// For a parameter that is a moment or a length.
pub fn time(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..f32::INFINITY).contains(seconds)).ok_or("give seconds, from 0")
}

/// For a parameter that is an item.
pub fn item(text: &str) -> std::result::Result<Name, std::convert::Infallible> {
    Ok(key::name(text))
}

/// For a parameter that is a count.
pub fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

fn parse<T: clap::Args>(query: &str) -> Result<T> {
    let command = T::augment_args(Command::new("").no_binary_name(true).disable_help_flag(true));
    let mut arguments = Vec::new();
    for (name, value) in form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| name != TOKEN_PARAMETER)
    {
        let long = name.replace('_', "-");
        let Some(option) = command.get_arguments().find(|option| option.get_long() == Some(&long)) else {
            return Err(unknown(&name, &command));
        };
        match (matches!(option.get_action(), ArgAction::SetTrue), &*value) {
            (_, "") | (true, "false" | "0") => {}
            (true, "true" | "1") => arguments.push(format!("--{long}")),
            (true, _) => return Err(ApiError::bad_request(format!("`{name}`: give true or false"))),
            (false, value) => arguments.push(format!("--{long}={value}")),
        }
    }
    let options = command.try_get_matches_from(arguments).and_then(|matches| T::from_arg_matches(&matches));
    options.map_err(|error| wrong(&error))
}

fn unknown(name: &str, command: &Command) -> ApiError {
    let known = Vec::from_iter(command.get_arguments().filter_map(|option| option.get_long().map(parameter)));
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    ApiError::bad_request(format!("there is no parameter `{name}`; this route takes {known}"))
}

fn wrong(error: &clap::Error) -> ApiError {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let cause = match (error.kind(), error.source()) {
        (_, Some(cause)) => cause.to_string(),
        (ErrorKind::InvalidValue, _) => format!("choose one of: {}", context(ContextKind::ValidValue)),
        (ErrorKind::MissingRequiredArgument, _) => "this route needs it".into(),
        (ErrorKind::ArgumentConflict, _) => "it is given twice, or with one that it excludes".into(),
        (kind, _) => kind.to_string(),
    };
    ApiError::bad_request(format!("`{}`: {cause}", parameter(&context(ContextKind::InvalidArg))))
}

/// `min_length` for `--min-length <LENGTH>`.
fn parameter(option: &str) -> String {
    option.trim_start_matches('-').split([' ', ',']).next().unwrap_or_default().replace('-', "_")
}
