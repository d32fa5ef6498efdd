//! Choices that have a name on the command line.

/// A name that none of the choices has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {what} named {given:?}; choose one of: {names}")]
pub struct UnknownChoice {
    pub(crate) what: &'static str,
    pub(crate) given: String,
    pub(crate) names: String,
}

/// Declares an enum with `ALL`, `name`, `Display` and `FromStr`.
macro_rules! named_choice {
    (
        $(#[$meta:meta])*
        pub enum $choice:ident as $what:literal { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $choice { $($(#[$doc])* $variant,)* }

        impl $choice {
            #[doc = concat!("Every ", $what, ".")]
            pub const ALL: &[$choice] = &[$($choice::$variant),*];

            /// The name on the command line and in JSON.
            pub fn name(self) -> &'static str {
                match self { $($choice::$variant => $name,)* }
            }
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::points::UnknownChoice;

            fn from_str(name: &str) -> std::result::Result<$choice, Self::Err> {
                $choice::ALL.iter().copied().find(|choice| choice.name() == name).ok_or_else(|| Self::Err {
                    what: $what,
                    given: name.to_owned(),
                    names: [$($name),*].join(", "),
                })
            }
        }
    };
}
pub(crate) use named_choice;
