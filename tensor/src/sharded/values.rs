//! Values that every rank gets whole.

use super::exchange::zeroed;
use super::team::Team;
use super::transport::LONGEST_MESSAGE;
use crate::data::{self, Cells, Content, Data, DataError, FromData, Node, not_of_its_type};
use crate::element::Type;
use crate::scalar::ScalarType;
use std::any::type_name;

impl Team {
    /// The root's `value`, on every rank. The others pass `None`. It is collective.
    ///
    /// A field with `#[tensor(skip)]` becomes its default, on the root too.
    ///
    /// # Panics
    ///
    /// Unless just the root has a value, or if the type holds a [`Value`](crate::Value).
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::Team};
    /// Team::threads(3, |team| {
    ///     let weights = (team.rank() == 1).then(|| tensor![1.0, 2.0]);
    ///     assert_eq!(team.broadcast(1, weights), tensor![1.0, 2.0]);
    /// });
    /// ```
    #[track_caller]
    pub fn broadcast<V: FromData>(&self, root: usize, value: Option<V>) -> V {
        self.check_root(root, Some(value.is_some()));
        let mut bytes = Vec::new();
        if let Some(value) = value {
            write_node(&take_apart("broadcast", &value).1, &mut bytes);
        }
        let len = self.agree(
            format_args!("`broadcast` of {} from rank {root}", type_name::<V>()),
            bytes.len(),
        );
        bytes.resize(len, 0);
        bytes
            .chunks_mut(LONGEST_MESSAGE)
            .for_each(|piece| self.transport.broadcast(root, piece));
        put_together("broadcast", read_node(&mut &bytes[..]))
    }

    /// Each rank's `own` numbers, in the order of the ranks. The ranks have agreed on the call.
    pub(super) fn gather_words<const N: usize>(&self, own: [u64; N]) -> Vec<[u64; N]> {
        let mut all = vec![[[0; 8]; N]; self.size()];
        self.transport.all_gather(
            own.map(u64::to_ne_bytes).as_flattened(),
            all.as_flattened_mut().as_flattened_mut(),
        );
        all.into_iter()
            .map(|words| words.map(u64::from_ne_bytes))
            .collect()
    }

    /// `result`, unless it is `Ok` and another rank's is not. Then `relay` makes an error of the kind and
    /// the text that `describe` gave on the first such rank.
    #[track_caller]
    pub(super) fn all_ok<T, E>(
        &self,
        call: &str,
        result: Result<T, E>,
        describe: fn(&E) -> (u8, String),
        relay: fn(u8, String) -> E,
    ) -> Result<T, E> {
        let ranks_from_here = if result.is_err() {
            self.size() - self.rank()
        } else {
            0
        };
        let root = match self.agree(format_args!("{call}"), ranks_from_here) {
            0 => return result,
            from_there => self.size() - from_there,
        };
        let (kind, text) = self.broadcast(
            root,
            result
                .as_ref()
                .err()
                .filter(|_| self.rank() == root)
                .map(describe),
        );
        result.and_then(|_| Err(relay(kind, format!("on rank {root}: {text}"))))
    }
}

#[track_caller]
pub(super) fn take_apart<'a, V: Data>(call: &str, value: &'a V) -> (Type, Node<'a>) {
    let (ty, node) = expect(call, data::take_apart(value));
    assert!(
        ty == V::data_type(),
        "`{call}` needs a static type, but {} holds a `Value`",
        type_name::<V>()
    );
    (ty, node)
}

#[track_caller]
pub(super) fn put_together<V: FromData>(call: &str, node: Node<'_>) -> V {
    expect(call, data::put_together(&V::data_type(), node))
}

#[track_caller]
fn expect<T>(call: &str, result: Result<T, DataError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("`{call}` failed: {error}"),
    }
}

/// Each part is its kind, some numbers, and the parts inside it. Only this program reads it back.
fn write_node(node: &Node<'_>, bytes: &mut Vec<u8>) {
    let write = |bytes: &mut Vec<u8>, numbers: &[usize]| {
        bytes.extend(numbers.iter().flat_map(|number| number.to_ne_bytes()))
    };
    match &node.0 {
        Content::Array(sizes, columns) => {
            write(bytes, &[0, sizes.len(), columns.len()]);
            write(bytes, sizes);
            for cells in columns {
                write(bytes, &[cells.scalar() as usize, cells.bytes().len()]);
                bytes.extend_from_slice(cells.bytes());
            }
        }
        Content::Record(parts) | Content::List(parts) => {
            write(
                bytes,
                &[
                    1,
                    usize::from(matches!(node.0, Content::List(_))),
                    parts.len(),
                ],
            );
            parts.iter().for_each(|part| write_node(part, bytes));
        }
        Content::Variant(index, payload) => {
            write(bytes, &[2, *index, 0]);
            write_node(payload, bytes);
        }
        Content::Absent => write(bytes, &[3, 0, 0]),
        Content::Typed(_) | Content::Value(_) | Content::OutOfMemory(_) | Content::Failed(_) => {
            not_of_its_type()
        }
    }
}

fn read_node(bytes: &mut &[u8]) -> Node<'static> {
    fn number(bytes: &mut &[u8]) -> usize {
        let (first, rest) = bytes
            .split_first_chunk()
            .unwrap_or_else(|| not_of_its_type());
        *bytes = rest;
        usize::from_ne_bytes(*first)
    }
    fn column(bytes: &mut &[u8]) -> Cells<'static> {
        let (scalar, mut cells) = (ScalarType::ALL[number(bytes)], zeroed(number(bytes)));
        let own = bytes
            .split_off(..cells.len())
            .unwrap_or_else(|| not_of_its_type());
        cells.copy_from_slice(own);
        Cells::from_bytes(scalar, cells)
    }
    Node(match [number(bytes), number(bytes), number(bytes)] {
        [0, rank, columns] => Content::Array(
            (0..rank).map(|_| number(bytes)).collect(),
            (0..columns).map(|_| column(bytes)).collect(),
        ),
        [1, 0, count] => Content::Record((0..count).map(|_| read_node(bytes)).collect()),
        [1, _, count] => Content::List((0..count).map(|_| read_node(bytes)).collect()),
        [2, index, _] => Content::Variant(index, Box::new(read_node(bytes))),
        _ => Content::Absent,
    })
}
