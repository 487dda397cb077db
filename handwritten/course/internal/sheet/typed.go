package sheet

import "strings"

// cellErrors are what a spreadsheet saves for a formula that fails.
var cellErrors = []string{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#ERROR!"}

// plainSpaces is for an answer that pupils must type.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u200b", "")

var product = lazily(`([\d)])\*([\d(])`)

// spaceProducts keeps Markdown from showing 2*3*4 as 234 with the 3 in italics. Text with code, TeX or a blank is its author's own.
func spaceProducts(question string) string {
	if strings.Count(question, "*") < 2 || strings.ContainsAny(question, "`\\{") {
		return question
	}
	// Neighbours share a digit, so a pass takes every other one.
	return product().ReplaceAllString(product().ReplaceAllString(question, "$1 * $2"), "$1 * $2")
}
