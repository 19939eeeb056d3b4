//! Enums are matched by name.

use crate::{ALL, ARCHIVES, Format, NEW, New, OLD, Old, Pair, STRICT};
use tensor::npy::npz;
use tensor::{DataErrorKind, prelude::*, safetensors};

#[test]
fn reordered_and_inserted_variants_load_at_any_depth() {
    fn deep<T: Copy>([a, b, c]: [T; 3]) -> Vec<(u8, Option<[Option<T>; 2]>)> {
        vec![
            (1, Some([Some(a), None])),
            (2, None),
            (3, Some([Some(b), Some(c)])),
        ]
    }
    for format in ALL {
        assert_eq!(format.reload::<[New; 3]>(&OLD).unwrap(), NEW);
        assert_eq!(format.reload::<New>(&Old::Lost).unwrap(), New::Lost);
        let loaded: Vec<(u8, Option<[Option<New>; 2]>)> = format.reload(&deep(OLD)).unwrap();
        assert_eq!(loaded, deep(NEW));
        assert_eq!(format.reload::<Vec<New>>(&Vec::<Old>::new()).unwrap(), []);
    }
}

#[test]
fn a_reordered_tensor_is_saved_like_a_new_one() {
    for format in ALL {
        let loaded: Tensor<Option<New>, Shape![2]> = format.reload(&[None, Some(OLD[1])]).unwrap();
        assert_eq!(format.write(&loaded), format.write(&[None, Some(NEW[1])]));
    }
}

#[test]
fn enums_that_are_not_elements_load_by_name() {
    #[derive(Data)]
    enum Before {
        Dense(Pair),
        Text { words: String },
        Gone,
    }
    #[derive(Data, Debug, PartialEq)]
    enum After {
        Sparse(Vec<Pair>),
        #[tensor(alias = "text")]
        Prose {
            words: String,
        },
        Dense(Pair),
    }
    let before = vec![
        Before::Text { words: "hi".into() },
        Before::Dense(Pair::ones()),
    ];
    let after = [
        After::Prose { words: "hi".into() },
        After::Dense(Pair::ones()),
    ];
    for format in ARCHIVES {
        assert_eq!(format.reload::<Vec<After>>(&before).unwrap(), after);
        assert_eq!(format.reload::<After>(&before[1]).unwrap(), after[1]);
        assert_eq!(
            format.refusal::<(After,)>(&(Before::Gone,)),
            "0: expected a variant of the type, found `gone` in cell 0 \
             (if it was renamed, add `#[tensor(alias = \"gone\")]`)"
        );
    }
}

#[test]
fn a_lacking_variant_matters_only_in_live_cells() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Few {
        Lost,
    }
    for format in ALL {
        // The filler under `None` is the tag of `Idle`.
        let bytes = format.write(&[None, Some([Old::Lost; 2])]);
        let loaded: Vec<Option<[Few; 2]>> = format.read_with(&bytes, STRICT).unwrap();
        assert_eq!(loaded, [None, Some([Few::Lost; 2])]);
        let error = format.refusal::<Vec<Option<[Few; 2]>>>(&[None, Some([OLD[2], OLD[1]])]);
        assert!(
            error.starts_with("some: expected a variant of the type, found `moving` in cell 3")
        );
    }
}

#[test]
fn variants_merge_unless_their_columns_would_have_to() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Merged {
        #[tensor(alias = "lost")]
        Idle,
        Moving {
            speed: f32,
        },
    }
    #[derive(Element, Clone, Copy, Debug)]
    enum Clash {
        Idle,
        #[tensor(alias = "lost")]
        Moving {
            speed: f32,
        },
    }
    for format in ALL {
        let merged = [Merged::Idle, Merged::Moving { speed: 2.5 }, Merged::Idle];
        assert_eq!(format.reload::<Vec<Merged>>(&OLD).unwrap(), merged);
        assert!(
            format
                .refusal::<Vec<Clash>>(&OLD)
                .contains("`moving` and `lost`")
        );
    }
}

#[test]
fn any_text_is_a_name() {
    #[derive(Element, Clone, Copy)]
    enum Odd {
        #[tensor(rename = "a,b;c=d %41 *\n#'é")]
        A,
        #[tensor(rename = " end-of-variants-")]
        B,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Turned {
        #[tensor(rename = " end-of-variants-")]
        B,
        #[tensor(rename = "a,b;c=d %41 *\n#'é")]
        A,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Holder<T> {
        #[tensor(rename = "*,=;ü")]
        state: T,
    }
    for format in ALL {
        let loaded: Vec<Holder<Turned>> = format
            .reload(&[Odd::A, Odd::B].map(|state| Holder { state }))
            .unwrap();
        assert_eq!(loaded, [Turned::A, Turned::B].map(|state| Holder { state }));
    }
}

#[test]
fn numbered_arrays_keep_their_own_names() {
    for format in ALL {
        let loaded = format.reload::<(New, u8, Option<u8>, New)>(&(OLD[2], 2u8, Some(1u8), OLD[0]));
        assert_eq!(loaded.unwrap(), (NEW[2], 2, Some(1), NEW[0]));
    }
}

#[test]
fn a_file_without_names_is_read_by_position() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Side {
        Left,
        Right,
    }
    for format in ALL {
        assert_eq!(
            format.reload::<Vec<Side>>(&[1u8, 0]).unwrap(),
            [Side::Right, Side::Left]
        );
        // Tags are still plain bytes to a type that asks for those.
        assert_eq!(format.reload::<Vec<u8>>(&[Side::Right]).unwrap(), [1]);
        let plain = format.write(&[(1u8, 2f32)]);
        assert!(!plain.windows(8).any(|word| word == b"variants"));
    }
}

#[test]
fn tags_are_not_taken_for_discriminants() {
    #[derive(Element, Clone, Copy)]
    enum Before {
        A = 1,
        B = 2,
    }
    #[derive(Element, Clone, Copy, Debug)]
    #[tensor(discriminants)]
    #[repr(u8)]
    enum After {
        A = 1,
        B = 2,
    }
    for format in ALL {
        let error = format.refusal::<Vec<After>>(&[Before::B]);
        assert!(
            error.ends_with("(it was saved without `#[tensor(discriminants)]`)"),
            "{error}"
        );
    }
}

#[test]
fn the_reserved_key_is_neither_shown_nor_taken() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("states.safetensors");
    let options = safetensors::Options::new().metadata("format", "pt");
    options.save(&path, &OLD).unwrap();
    assert!(safetensors::metadata(&path).unwrap().keys().eq(["format"]));
    let error = options
        .metadata("__tensor_variants__", "")
        .to_vec(&OLD)
        .unwrap_err();
    assert_eq!(error.kind(), DataErrorKind::Unsupported);
}

#[test]
fn each_shard_has_its_own_names() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    safetensors::save(folder.join("a"), &(OLD,)).unwrap();
    safetensors::save(folder.join("b"), &((), NEW)).unwrap();
    let mut places = Vec::new();
    for shard in ["a", "b"] {
        let entries = safetensors::list(folder.join(shard)).unwrap();
        places.extend(
            entries
                .iter()
                .map(|entry| format!("{:?}: {shard:?}", entry.name())),
        );
    }
    let index = folder.join("index.json");
    std::fs::write(
        &index,
        format!("{{\"weight_map\": {{{}}}}}", places.join(",")),
    )
    .unwrap();
    assert_eq!(
        safetensors::load::<([New; 3], [New; 3])>(&index).unwrap(),
        (NEW, NEW)
    );
}

#[test]
fn the_names_of_a_long_list_fit_the_comment() {
    let items = vec![(OLD[2], Pair::ones()); 3000];
    let bytes = npz::to_vec(&items).unwrap();
    let archive = zip::ZipArchive::new(std::io::Cursor::new(&bytes)).unwrap();
    assert!(
        archive
            .comment()
            .starts_with(b"tensor-variants-1 *.*=idle,moving,lost ")
    );
    let loaded: Vec<(New, Pair)> = Format::Npz.read(&bytes).unwrap();
    assert_eq!(loaded, vec![(NEW[2], Pair::ones()); 3000]);
}

#[test]
fn names_too_long_for_the_comment_go_into_a_member() {
    let name = |index| format!("{}{index}", "x".repeat(1000));
    let fields = (0..70).map(|index| (name(index), tensor::Value::of(&OLD).unwrap()));
    let bytes = npz::to_vec(&tensor::Value::record(fields).unwrap()).unwrap();
    let archive = zip::ZipArchive::new(std::io::Cursor::new(&bytes)).unwrap();
    assert!(archive.index_for_name("__tensor_variants__").is_some());
    let options = npz::Options::new().prefix(name(69));
    assert_eq!(options.from_slice::<[New; 3]>(&bytes).unwrap(), NEW);
}

/// Any order of any subset of six variants reads any other, as a plain search of names says.
#[test]
fn random_orders_agree_with_a_search_by_name() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Letter {
        A,
        B,
        C,
        D,
        E,
    }
    let known = [Letter::A, Letter::B, Letter::C, Letter::D, Letter::E];
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..500 {
        let mut names = vec!["a", "b", "c", "d", "e", "f"];
        random.shuffle(&mut names);
        names.truncate(random.usize(1..=6));
        let tags = Vec::from_iter((0..random.usize(..6)).map(|_| random.u8(..names.len() as u8)));
        let letter =
            |&tag: &u8| known.get(usize::from(names[usize::from(tag)].as_bytes()[0] - b'a'));
        let expected: Option<Vec<_>> = tags.iter().map(|tag| letter(tag).copied()).collect();
        let bytes = crate::damage::npy_with_names(&tags, &format!("={}", names.join(",")));
        assert_eq!(
            Format::Npy.read::<Vec<Letter>>(&bytes).ok(),
            expected,
            "{names:?} {tags:?}"
        );
    }
}
