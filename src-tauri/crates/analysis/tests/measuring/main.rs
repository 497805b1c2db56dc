//! Statistics against reference values and their own laws, and scorers on made-up answers and real ones.

mod corpus;
mod habits;
mod outages;
mod properties;
mod reference;
mod repeats;
mod scorers;
