//! Cutting a sheet into largest squares.
