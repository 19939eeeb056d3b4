//! Futhark's own test data, beside the binary form that Futhark gives it.

use crate::random::{assert_same, read_all};
use std::{fs, path::Path};
use tensor::futhark::{self, Reader};

#[test]
#[ignore = "needs the corpus, in `shared` beside the checkout"]
fn every_case_reads_as_futhark_reads_it() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/futhark/corpus");
    let index = fs::read_to_string(corpus.join("INDEX.tsv")).unwrap();
    let cases: Vec<_> = index
        .lines()
        .skip(1)
        .map(|line| Vec::from_iter(line.split('\t')))
        .collect();
    assert_eq!(cases.len(), 297);
    for case in cases {
        let (name, quirks) = (case[0], case[3]);
        let binary = fs::read(corpus.join(name).with_extension("bin")).unwrap();
        let (source, expected) = (fs::read(corpus.join(name)).unwrap(), read_all(&binary));

        let arrays = Reader::new(&source[..]).wrapping(quirks.contains("wraps"));
        let arrays: Vec<_> = arrays
            .map(|array| array.unwrap_or_else(|error| panic!("{name}: {error}")))
            .collect();
        assert_same(
            &arrays,
            &expected,
            !quirks.contains("f16_negative_zero"),
            name,
        );

        let written: Vec<_> = expected
            .iter()
            .flat_map(|array| futhark::to_binary(array).unwrap())
            .collect();
        assert_eq!(written, binary, "{name}");
        let text: String = expected
            .iter()
            .map(|array| futhark::to_text(array).unwrap())
            .collect();
        assert_same(&read_all(text.as_bytes()), &expected, true, name);
    }
}
