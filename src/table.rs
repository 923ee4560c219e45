//! Rows of text in aligned columns.

use unicode_segmentation::UnicodeSegmentation;

/// The blanks between two columns.
const GAP: usize = 2;

/// A column that is empty in every row takes no room.
pub fn render<const N: usize>(indent: &str, rows: &[[String; N]]) -> String {
    let mut column_widths = [0; N];
    for row in rows {
        for (column_width, cell) in column_widths.iter_mut().zip(row) {
            *column_width = width(cell).max(*column_width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, column_width) in row.iter().zip(column_widths) {
            if column_width > 0 {
                line += cell;
                line += &" ".repeat(column_width + GAP - width(cell));
            }
        }
        text += &format!("{indent}{}\n", line.trim_end());
    }
    text
}

fn width(cell: &str) -> usize {
    cell.graphemes(true).count()
}
