subdir('src')
