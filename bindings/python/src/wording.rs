//! The library's errors and notes, with options spelled as Python's keywords.

use boardcover::{
    Error,
    api::{Note, Setting},
};
use pyo3::{PyErr, exceptions::PyValueError};

/// Whether a note is a warning, and its text.
pub(crate) type WordedNote = (bool, String);

fn as_keyword(setting: Setting, value: Option<&str>) -> String {
    let keyword = match setting {
        Setting::With => "with_".into(),
        Setting::Cases | Setting::Format => {
            return format!("the command's {}", setting.as_flag(value));
        }
        _ => setting.name().replace('-', "_"),
    };
    // A number, or a word such as FILE that stands for a value.
    let is_bare =
        |value: &str| value.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    match value {
        None => format!("`{keyword}`"),
        Some("no") if setting == Setting::Blocking => format!("{keyword}=False"),
        Some("yes") if setting == Setting::Blocking => format!("{keyword}=True"),
        Some(value) if is_bare(value) => format!("{keyword}={value}"),
        Some(value) => format!("{keyword}='{value}'"),
    }
}

pub(crate) fn worded(note: &Note) -> WordedNote {
    (note.is_omission(), note.message().spelled(as_keyword))
}

pub(crate) fn value_error(error: Error) -> PyErr {
    PyValueError::new_err(error.spelled(as_keyword))
}
