// Package checks holds the vocabulary that the four checks share.
//
// Each check is a package below this one: facts in, findings out. None decides
// when to speak or how to print; hooks and cmd do.
package checks
