module attributes {t.a = #other<sum<>, <>>} {}
