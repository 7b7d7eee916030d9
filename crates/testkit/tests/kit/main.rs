//! Tests of the kit itself, and of the simplifier against the kit.

mod families;
mod plain;
mod shapes;
mod simplify;
mod unroll;

use std::sync::Arc;

use grundy_lang::Rules;

fn rules(text: &str) -> Arc<Rules> {
    Arc::new(grundy_lang::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}
