# The names of the countries that the catalog's regions are in, by which a list can be searched.
{AE: United Arab Emirates, AT: Austria, AU: Australia, BE: Belgium, BG: Bulgaria, BR: Brazil, CA: Canada,
 CH: Switzerland, CZ: Czechia, DE: Germany, DK: Denmark, ES: Spain, FI: Finland, FR: France,
 GB: United Kingdom, IE: Ireland, IN: India, IT: Italy, JP: Japan, LU: Luxembourg, MA: Morocco,
 NL: Netherlands, "NO": Norway, NZ: New Zealand, PL: Poland, PT: Portugal, RO: Romania, SE: Sweden,
 SG: Singapore, US: United States}
