// Package sample is a small project with one of everything that the generator can write. Its tests call the generated code.
package sample

//go:generate go run ../../../cmd/tenongen generate
