//! Numbers as people read them.

use skirmish_formula::NumberFormat;

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// `1 battle`, `2,000 battles`
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number with exactly this many decimals.
pub fn fixed(value: f64, decimals: u8) -> String {
    NumberFormat::decimals(decimals).print(value)
}

/// A rate from 0 to 1 as `61.3%`. Only exactly 0 and 1 print as `0.0%` and `100.0%`.
pub fn percent(rate: f64, decimals: u8) -> String {
    let step = 0.1_f64.powi(decimals.into());
    match rate * 100.0 {
        share if share > 0.0 && share < step / 2.0 => format!("<{}%", fixed(step, decimals)),
        share if share < 100.0 && share >= 100.0 - step / 2.0 => {
            format!(">{}%", fixed(100.0 - step, decimals))
        }
        share => format!("{}%", fixed(share, decimals)),
    }
}

/// A measured number with about four significant digits, and no zeros at its end.
pub fn rounded(value: f64) -> String {
    let decimals =
        [1000.0, 100.0, 10.0, 1.0, 0.1, 0.01].iter().take_while(|size| value.abs() < **size).count();
    let text = fixed(value, decimals as u8);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}
