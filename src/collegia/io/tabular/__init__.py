"""Row-wise access to delimited text, workbooks and Parquet files."""
