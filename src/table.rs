//! Rows of text in aligned columns.

use unicode_segmentation::UnicodeSegmentation;

pub fn render<const N: usize>(indent: &str, rows: &[[String; N]]) -> String {
    let width = |cell: &str| cell.graphemes(true).count();
    let widest = |column: usize| {
        rows.iter()
            .map(|row| width(&row[column]))
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(widest);
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).filter(|&(_, widest)| widest > 0);
        let padded: String = cells
            .map(|(cell, widest)| cell.clone() + &" ".repeat(widest + 2 - width(cell)))
            .collect();
        format!("{indent}{}\n", padded.trim_end())
    };
    rows.iter().map(line).collect()
}
