//! Arithmetic on logarithms, for numbers too large for a float.

/// The logarithm of a sum, from those of its terms.
pub fn ln_sum(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let most = terms.clone().fold(f64::NEG_INFINITY, f64::max);
    if most.is_infinite() { most } else { most + libm::log(terms.map(|term| libm::exp(term - most)).sum()) }
}
