arithmetic_sources = files(
)
