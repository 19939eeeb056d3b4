use tensor::prelude::*;

mod bank {
    #[derive(tensor::Element, Clone, Copy)]
    pub struct Account {
        pub id: u32,
        balance: i64,
    }
}

fn total(accounts: &Tensor<bank::Account, Shape![4]>) -> i64 {
    accounts.fields().balance.sum()
}

fn main() {}
