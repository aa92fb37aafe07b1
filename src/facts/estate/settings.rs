//! The properties, imports and secrets of descriptors.

use super::inputs::{Component, Composite, Inputs, Port};
use crate::model::estate::{Holder, Mention};
use crate::syntax::{Element, Node};

impl Inputs<'_, '_> {
    pub fn add_settings(&mut self) {
        for setting in &self.estate.settings {
            let place = self.place(&setting.place);
            self.setting(place, &setting.name, &setting.value);
            match setting.holder {
                Holder::Composite(it) => self.composite_setting(Composite(it as u32), place),
                Holder::Component(it) => self.component_setting(Component(it as u32), place),
                Holder::Port(it) => self.port_setting(Port(it as u32), place),
            }
            if setting.is_replaced {
                self.replaced(place);
            }
        }
        for (composite, id) in self.estate.composites.iter().zip((0..).map(Composite)) {
            for import in &composite.imports {
                let place = self.place(&import.place);
                self.composite_import(id, &import.location, import.is_served, place);
            }
            for file in composite.files.iter().take_while(|_| self.wanted[Self::SECRET]) {
                for span in file.source().secret_spans() {
                    self.add_secret(Mention {
                        file: file.clone(),
                        span: span.clone().into(),
                        owner: Some(id.0 as usize),
                    });
                }
            }
        }
    }

    fn add_secret(&mut self, secret: Mention) {
        let start = secret.span.start();
        let holds_it = |element: &Node<'_>| element.range().contains(&start);
        let around: Vec<_> =
            std::iter::successors(Some(secret.file.root()), |it| it.elements().find(holds_it)).collect();
        let Some(holder) = around.iter().rfind(|it| !matches!(it.local(), "replace" | "value")) else { return };
        let attribute = holder.attributes().find(|it| it.range().contains(&start) && it.name() != "value");
        let name = attribute.map(|it| it.name()).or(holder.value("name")).unwrap_or(holder.local());
        let is_literal =
            !secret.file.source().text()[secret.span.range()].starts_with(['$', '@', '%', '{', '[', '*', '?']);
        let is_in_comment = holder.children().any(|it| it.is_comment() && holds_it(&it));
        let place = self.place(&if is_in_comment { secret.clone() } else { secret.at(*holder) });
        self.secret(place, if is_in_comment { "comment" } else { name }, is_literal);
    }
}
