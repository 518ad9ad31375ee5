//! The best score: a full board with as many matched joints as can be found.
