//! The errors that rustc prints as JSON.

use serde_json::Value;

pub struct Diagnostic {
    /// As rustc would print it.
    pub rendered: String,
    pub message: String,
    /// Such as `E0434`, or empty.
    pub code: String,
    /// The text that it points at.
    pub subject: String,
    /// The file, line and character where that is, and those of each macro call around it.
    pub places: Vec<(String, [u32; 2])>,
}

impl Diagnostic {
    /// A line that is no JSON, as from a crash, is an error of its own.
    pub fn all(output: &str) -> Vec<Self> {
        let read = |line: &str| match serde_json::from_str::<Value>(line) {
            Ok(json) => json["level"]
                .as_str()
                .is_some_and(|level| level.starts_with("error"))
                .then(|| Self::of(&json)),
            Err(_) => {
                Some(Self::of(&serde_json::json!({ "rendered": format!("{line}\n"), "message": line })))
            }
        };
        output
            .lines()
            .filter_map(read)
            .filter(|error| !error.message.starts_with("aborting due to"))
            .collect()
    }

    fn of(json: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let number = |value: &Value| value.as_u64().unwrap_or(1) as u32;
        let primary =
            json["spans"].as_array().and_then(|spans| spans.iter().find(|span| span["is_primary"] == true));
        let spans = std::iter::successors(primary, |span| span["expansion"].get("span"));
        let places = spans.map(|span| {
            (text(&span["file_name"]), ["line_start", "column_start"].map(|key| number(&span[key])))
        });
        let line = primary.map_or(&Value::Null, |span| &span["text"][0]);
        let [start, end] =
            ["highlight_start", "highlight_end"].map(|key| number(&line[key]).saturating_sub(1) as usize);
        Self {
            rendered: text(&json["rendered"]),
            message: text(&json["message"]),
            code: text(&json["code"]["code"]),
            subject: text(&line["text"]).chars().take(end).skip(start).collect(),
            places: places.collect(),
        }
    }
}
