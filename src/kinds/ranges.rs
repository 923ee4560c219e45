//! Finds overlaps among many address ranges, without holding each against each.

use std::collections::BTreeMap;

use ipnet::IpNet;

/// Ranges in the order of their coming, each with what it belongs to.
pub(super) struct Ranges<T>(BTreeMap<IpNet, (usize, T)>);

impl<T> Default for Ranges<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Ranges<T> {
    pub fn add(&mut self, range: IpNet, owner: T) {
        let position = self.0.len();
        self.0.entry(range.trunc()).or_insert((position, owner));
    }

    /// Of two ranges that overlap, one lies wholly in the other. So only those around this one and
    /// those in it are looked at.
    pub fn first_overlapping(&self, range: IpNet) -> Option<&T> {
        let range = range.trunc();
        let around = std::iter::successors(range.supernet(), IpNet::supernet);
        let around = around.filter_map(|wider| self.0.get(&wider));
        let inside = self.0.range(range..=IpNet::from(range.broadcast()));
        let all = around.chain(inside.map(|(_, found)| found));
        let (_, owner) = all.min_by_key(|(position, _)| *position)?;
        Some(owner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_range_that_overlaps_is_found_among_wider_and_narrower_ones() {
        let all = [
            "10.0.1.0/24",
            "10.0.0.0/23",
            "10.0.1.255/32",
            "10.0.2.9/24",
            "10.0.1.0/24",
            "10.0.0.0/25",
            "10.1.0.0/16",
            "fd00::/64",
            "fd00::/48",
            "::/0",
            "0.0.0.0/0",
        ];
        let all = all.map(|text| text.parse::<IpNet>().unwrap());
        let mut ranges = Ranges::default();
        for (count, range) in all.into_iter().enumerate() {
            for asked in all {
                let overlaps = |it: &IpNet| it.contains(&asked) || asked.contains(it);
                let first = all[..count].iter().position(overlaps);
                assert_eq!(ranges.first_overlapping(asked).copied(), first, "{asked}");
            }
            ranges.add(range, count);
        }
    }
}
