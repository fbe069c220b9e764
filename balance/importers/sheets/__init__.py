"""Reading, checking and writing spreadsheets: card sheets and playtest logs."""
