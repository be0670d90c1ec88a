//! What the terminal or file that text goes to can show.

/// What the place that text goes to can show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Whether the output shows colours.
    pub color: bool,
    /// The output's width in columns, if it is a terminal.
    pub width: Option<usize>,
}

impl Look {
    /// `text` in a style, if there is colour. It must be printable already.
    pub(crate) fn paint(self, style: anstyle::Style, text: &str) -> String {
        if self.color && !text.is_empty() { format!("{style}{text}{style:#}") } else { text.into() }
    }
}
