namespace clgate {}
