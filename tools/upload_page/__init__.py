"""The page that reports on a user's file. It runs in the browser, imported as `upload_page`."""
