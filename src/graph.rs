//! Order and cycles among things that wait for each other.
//!
//! The things are numbered from zero, and `edges[n]` holds those that `n` waits for.

/// Each thing's level: 0 if it waits for nothing, else one more than the highest that it waits for.
/// `None` for one that is in a cycle, or waits for a cycle.
pub fn levels(edges: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut waiters: Vec<Vec<usize>> = vec![Vec::new(); edges.len()];
    for (node, awaited) in edges.iter().enumerate() {
        for &other in awaited {
            waiters[other].push(node);
        }
    }
    let mut waiting: Vec<usize> = edges.iter().map(Vec::len).collect();
    let mut free: Vec<usize> = (0..edges.len())
        .filter(|&node| waiting[node] == 0)
        .collect();
    let mut levels = vec![None; edges.len()];
    while let Some(node) = free.pop() {
        let highest = edges[node].iter().filter_map(|&other| levels[other]).max();
        levels[node] = Some(highest.map_or(0, |level: usize| level + 1));
        for &waiter in &waiters[node] {
            waiting[waiter] -= 1;
            if waiting[waiter] == 0 {
                free.push(waiter);
            }
        }
    }
    levels
}

/// One cycle, each of whose members waits for the next.
pub fn find_cycle(edges: &[Vec<usize>]) -> Option<Vec<usize>> {
    let levels = levels(edges);
    // Whatever has no level waits for another that has none, so following those must come round.
    let mut node = levels.iter().position(Option::is_none)?;
    let mut path = Vec::new();
    let mut step_of = vec![None; edges.len()];
    while step_of[node].is_none() {
        step_of[node] = Some(path.len());
        path.push(node);
        node = *edges[node].iter().find(|&&next| levels[next].is_none())?;
    }
    Some(path.split_off(step_of[node]?))
}
