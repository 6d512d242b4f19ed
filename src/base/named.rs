//! Names: of the variants that users choose, and of things that are counted.

/// A number with its noun: "1 hole", "2 holes".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Gives an enum `ALL`, `name`, `Display` and `FromStr` from one table of names.
macro_rules! named {
    ($type:ident, $what:literal: $($variant:ident = $name:literal),+ $(,)?) => {
        impl $type {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name that the command line uses.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::base::error::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let matches = |known: &&Self| known.name().eq_ignore_ascii_case(text.trim());
                Self::ALL.iter().find(matches).copied().ok_or_else(|| {
                    $crate::base::error::Error::Invalid(format!(
                        "unknown {} {}; choose from {}",
                        $what,
                        $crate::base::error::quoted(text),
                        [$($name),+].join(", ")
                    ))
                })
            }
        }
    };
}
pub(crate) use named;
