// Package soak holds no code, only the tests that try to make the prover prove something false.
//
// They write random specifications, alter the rules of real ones, and compare each verdict with what Maude
// and our own engine find in concrete states. Every run is fixed by its seeds. `make soak` runs the long form.
package soak
