//! Finds the function that a call means, and the type of its result.

use super::error::{Checked, Span};
use super::functions::{SIGNATURES, Signature, Sort};
use super::syntax::{Expr, Kind, Name};
use super::types::Type;

/// Picks the first overload of `name` that fits the argument types, and returns it with the type of its result.
pub fn resolve(name: &Name, arguments: &[(&Expr, Type)]) -> Checked<(&'static Signature, Type)> {
    let mut first_error = None;
    for signature in SIGNATURES.iter().filter(|signature| signature.name == name.text) {
        match result_of(signature, name.span, arguments) {
            Ok(result) => return Ok((signature, result)),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or_else(|| {
        let known = SIGNATURES.iter().map(|it| it.name).filter(|it| it.starts_with(char::is_alphabetic));
        name.span.error(format!("unknown function `{}`", name.text)).suggesting(&name.text, known)
    }))
}

/// Checks that `found` is the wanted type. A set with no element type is compatible with any set.
pub fn expect(expression: &Expr, found: &Type, wanted: &Type) -> Checked<()> {
    if found == wanted || matches!((found, wanted), (Type::Set(_), Type::Set(None)) | (Type::Set(None), Type::Set(_))) {
        return Ok(());
    }
    let subject = if let Kind::Variable(name) = &expression.kind { format!(" for `{name}`") } else { String::new() };
    Err(expression.span.error(format!("wrong type{subject}: expected {wanted}, found {found}")))
}

pub fn expect_order(found: &Type, span: Span) -> Checked<()> {
    match found {
        Type::Number | Type::Id(_) => Ok(()),
        _ => Err(span.error(format!("values of type {found} have no order"))),
    }
}

fn result_of(signature: &Signature, span: Span, arguments: &[(&Expr, Type)]) -> Checked<Type> {
    let (wanted, given) = (signature.parameters.len(), arguments.len());
    if given < wanted || (given > wanted && !signature.takes_more()) {
        let error = span.error(format!("wrong number of arguments for `{}`", signature.name));
        return Err(error.help(format!("write it as {signature}")));
    }
    let mut same = None;
    for (&(_, sort), (argument, found)) in signature.parameters.iter().cycle().zip(arguments) {
        match (sort, found) {
            (Sort::Same | Sort::Ordered, _) => same = same.or(Some(found.clone())),
            (Sort::SetOfSame, Type::Set(element)) => same = same.or(element.as_deref().cloned()),
            _ => {}
        }
        expect(argument, found, &type_of(sort, &same).unwrap_or(found.clone()))?;
        if sort == Sort::Ordered {
            expect_order(found, argument.span)?;
        }
    }
    Ok(type_of(signature.result, &same).expect("the arguments settle the result"))
}

/// The type that `sort` requires, where `same` is the call's type variable. None if any type will do.
fn type_of(sort: Sort, same: &Option<Type>) -> Option<Type> {
    Some(match sort {
        Sort::Number => Type::Number,
        Sort::Text | Sort::Pattern => Type::Text,
        Sort::Truth => Type::Truth,
        Sort::Key => Type::Key,
        Sort::Decision => Type::id("Decision"),
        Sort::Decisions => Type::id("Decision").set_of(),
        Sort::Same | Sort::Ordered => same.clone()?,
        Sort::SetOfSame => Type::Set(same.clone().map(Box::new)),
        Sort::Scenarios => Type::Set(None),
        Sort::Any => return None,
    })
}
