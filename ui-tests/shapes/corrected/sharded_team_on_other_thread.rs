use tensor::sharded::Team;

fn to_another_thread(_: impl Send) {}

fn main() {
    Team::threads(2, |team| to_another_thread(team.rank()));
}
