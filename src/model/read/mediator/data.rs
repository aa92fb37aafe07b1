//! The messages of a mediator, and its transforms, copies and conditions on those.

use std::rc::Rc;

use crate::model::access::{Access, Manner, Purpose, Value};
use crate::model::definitions::Alias;
use crate::model::expression::{Environment, Expression, Language, Walker, condition, constant};
use crate::model::ids::{ExpressionId, VarId};
use crate::model::maps::{Argument, Convention, Location, MapCall, MapSort, Request};
use crate::model::place::{Place, Segment};
use crate::model::process::{Condition, Gap, Lack, Step};
use crate::model::variable::{Content, Origin, Variable};
use crate::syntax::expression::{Axis, Expr, Kind, Start};
use crate::syntax::{Element, Node, Span, Written, without_secrets};

#[derive(Default)]
pub struct Data {
    pub variables: Vec<Variable>,
    pub expressions: Vec<Expression>,
    /// The calls of maps, each with the offset of its step.
    pub transforms: Vec<(usize, Request)>,
    pub gaps: Vec<Gap>,
    /// What `$in`, `$out` and `$initial` stand for, the innermost last.
    pub visible: Vec<(&'static str, VarId)>,
}

impl Data {
    pub fn declare(&mut self, name: &'static str, node: Node<'_>, content: Content) -> VarId {
        let (span, element, origin) = (node.span(), Some(node.id()), Origin::Implicit);
        self.variables.push(Variable { name: name.to_owned(), span, element, origin, content, is_borrowed: false });
        self.visible.push((name, VarId(self.variables.len() as u32 - 1)));
        self.visible[self.visible.len() - 1].1
    }

    /// The steps that fill `$out`. Without a transform, a message of the same type goes on as it came.
    pub fn filling(&mut self, action: Node<'_>) -> Vec<Step> {
        let parts: Vec<_> = action.all("transform").flat_map(|transform| transform.all("part")).collect();
        let mut steps = Vec::from_iter(parts.is_empty().then(|| self.passing(action)).flatten());
        steps.extend(parts.into_iter().filter_map(|part| self.transform(part)));
        steps.extend(action.all("assign").flat_map(|assign| assign.all("copy")).map(|copy| self.copy(copy)));
        steps
    }

    pub fn condition(&mut self, case: Node<'_>) -> Option<Condition> {
        let node = case.child("condition")?.child("expression")?;
        let (mut step, written) = (Step::new(node.range().into(), Vec::new()), Written::inside(node));
        let mut test = None;
        self.walk(&written, &mut step, |walker, tree| {
            test = Some(tree.clone());
            walker.read_as(tree, None, Manner::Truth)
        });
        let text = without_secrets(&written.text).split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Condition { text, step, formula: condition(&test?, self) })
    }

    fn passing(&mut self, action: Node<'_>) -> Option<Step> {
        let [from, to] = ["in", "out"].map(|name| self.place(name, None));
        let [given, wanted] = [&from, &to].map(|it| &self.variables[it.variable.0 as usize].content);
        let is_alike = given == wanted || action.child("assign").is_none();
        let write = Access { copy_of: Some(from.clone()), ..Access::new(to, Purpose::Copy) };
        is_alike.then(|| Step::new(action.span(), vec![Access::new(from, Purpose::Evaluate), write]))
    }

    /// Reads a transform such as `xslt(a.xsl, $in.payload)`. The file's path has no quotes, so this is not XPath.
    fn transform(&mut self, part: Node<'_>) -> Option<Step> {
        let (written, destination) = (Written::attribute(part, None, "function")?, part.value("name")?);
        let (text, placer) = (&written.text, written.placer());
        let call = text.trim_end().strip_suffix(')').and_then(|it| it.split_once('('));
        let Some((function, rest)) = call.filter(|it| matches!(it.0.trim(), "xslt" | "xquery" | "xqueryt")) else {
            self.gaps.push(Gap::new(part.span(), "the function of a transform".to_owned(), Lack::Data));
            return None;
        };
        let mut start = function.len() + 1;
        let mut pieces = rest.split(',').map(|piece| {
            let first = start + piece.len() - piece.trim_start().len();
            start += piece.len() + 1;
            (piece.trim(), Location { map: None, span: placer(Span::new(first, first + piece.trim().len())) })
        });
        let sort = if function.trim() == "xslt" { MapSort::Stylesheet } else { MapSort::Query };
        let (location, place) = pieces.next()?;
        let mut call = MapCall::new(sort, function.trim(), Some(location.trim_matches(['\'', '"']).to_owned()), place);
        for (index, (name, place)) in pieces.enumerate() {
            let (name, is_source) = (name.trim_start_matches('$'), index == 0 && sort == MapSort::Stylesheet);
            let value = Some(self.reference(name));
            call.arguments.push(Argument {
                name: if is_source { "" } else { name }.to_owned(),
                place,
                value,
                term: None,
            });
        }
        let reads = call.arguments.iter().filter_map(|it| Some(Access::new(it.value.clone()?, Purpose::Evaluate)));
        let mut accesses: Vec<_> = reads.collect();
        accesses.push(Access::new(self.reference(destination.trim_start_matches('$')), Purpose::Copy));
        self.transforms.push((part.span().start(), Request { call, convention: Convention::Open }));
        Some(Step::new(part.span(), accesses))
    }

    fn copy(&mut self, copy: Node<'_>) -> Step {
        let (mut step, mut value) = (Step::new(copy.span(), Vec::new()), copy.attribute("value").map(str::to_owned));
        let copy_of = Written::attribute(copy, None, "expression").and_then(|written| {
            self.walk(&written, &mut step, |walker, tree| {
                value = constant(tree).map(|it| it.text);
                walker.read_as(tree, None, Manner::Plain)
            })
        });
        let target = Written::attribute(copy, None, "target");
        let place = target.and_then(|written| self.walk(&written, &mut step, |walker, tree| walker.select(tree, None)));
        let (value, manner) = (value.map(Value::Constant), Manner::Creating);
        step.accesses.extend(place.map(|place| Access { copy_of, value, manner, ..Access::new(place, Purpose::Copy) }));
        step
    }

    fn walk(
        &mut self,
        written: &Written<'_>,
        step: &mut Step,
        work: impl FnOnce(&mut Walker<'_>, &Expr) -> Option<Place>,
    ) -> Option<Place> {
        let mut expression = Expression::new(written, Language::XPath2);
        let cause = expression.flaw.as_ref().map(|flaw| format!("expression: {}", flaw.cause()));
        self.gaps.extend(cause.map(|cause| Gap::new(written.node.span(), cause, Lack::Data)));
        let mut tree = Rc::unwrap_or_clone(expression.tree.clone());
        tree.walk_mut(&mut drop_root_step);
        let mut walker = Walker::new(self);
        let place = work(&mut walker, &tree);
        expression.selections = walker.selections;
        step.accesses.extend(walker.reads);
        step.expressions.push(ExpressionId(self.expressions.len() as u32));
        self.expressions.push(expression);
        place
    }
}

/// Drops the first step after a variable. To a mediator a part is a document, so that step names the part's element.
fn drop_root_step(term: &mut Expr) {
    if let (Kind::Path(Start::Operand), [variable, root, ..]) = (&term.kind, &term.operands[..])
        && matches!((&variable.kind, &root.kind), (Kind::Variable(_), Kind::Step(Axis::CHILD, _)))
    {
        let mut steps = std::mem::take(&mut term.operands).into_vec();
        let root = steps.remove(1);
        steps[0].predicates = std::mem::take(&mut steps[0].predicates).into_iter().chain(root.predicates).collect();
        term.operands = steps.into();
    }
}

impl Environment for Data {
    fn declared(&self, name: &str) -> Option<VarId> {
        self.visible.iter().rfind(|it| it.0 == name).map(|it| it.1)
    }

    fn place(&mut self, name: &str, part: Option<&str>) -> Place {
        let known = || self.variables.iter().position(|it| it.name == name && it.origin == Origin::External);
        let variable = self.declared(name).or_else(|| known().map(|it| VarId(it as u32))).unwrap_or_else(|| {
            let (name, span, origin, content) = (name.to_owned(), Span::default(), Origin::External, Content::Unknown);
            self.variables.push(Variable { name, span, element: None, origin, content, is_borrowed: false });
            VarId(self.variables.len() as u32 - 1)
        });
        match (part, &self.variables[variable.0 as usize].content) {
            (None, _) | (Some("payload"), Content::Element(_)) => Place::whole(variable),
            (Some(part), _) => Place::whole(variable).then(Segment::Part(part.into())),
        }
    }

    fn alias(&self, _: VarId, _: &str) -> Option<Alias> {
        None
    }
}
