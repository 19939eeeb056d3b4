# Rules for `sed -E` that rewrite released lines whose bound has since been loosened, so that all that
# met the old one meets the new. `.ci/api --release` makes them idle.
