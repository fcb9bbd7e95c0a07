//! What every layer uses: exact integers, values, positions, errors as data, and the budget.

pub mod budget;
pub mod datum;
pub mod error;
pub mod int;
pub mod nimber;
pub mod numeration;
pub mod position;
pub mod simd;
pub mod status;
pub mod text;
pub mod threads;
