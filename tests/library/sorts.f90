! Sorts and grades of every key type, and ILEN and the bit counts.
! PROCS: 1 2 5
! FLAGS: -O1 -Werror=replicated
! OUTPUT: up    -7 -7 0 2 2 9 | 1 4 3 0 5 2
! OUTPUT: down  9 2 2 0 -7 -7 | 2 0 5 3 1 4
! OUTPUT: zeros 2 1 3 4
! OUTPUT: words a              apple_and_pear apple_and_plum zoo            | 2 1 4 3
! OUTPUT: wide  -2.5 -1.0 .0 .1 3.0 | 127 5 -128
! OUTPUT: table 2 1 2 2 1 1 1 2 | 3 1 4 2
! OUTPUT: bits  0 1 3 3 0 2 | 29 2 0 | 4
! OUTPUT: failures 0
program sorts
  use hpf_library
  implicit none
  integer, parameter :: n = 20011, rows = 2, columns = 300
  integer :: few(0:5), keys(n), order(1,n), sorted(n), failures, i, j
  integer :: table(2,2), lines(rows,columns), ranks(rows,columns), bits(6)
  real(8) :: x(n), y(n)
  real :: zeros(4)
  real(10) :: wide(5)
  integer(1) :: bytes(3)
  character(14) :: words(4) = [character(14) :: 'apple_and_plum', 'zoo', 'a', 'apple_and_pear']
!HPF$ DISTRIBUTE (BLOCK) :: few, keys, sorted, y, words, wide, bits
!HPF$ DISTRIBUTE x(CYCLIC(100))
!HPF$ DISTRIBUTE (*,BLOCK) :: order, lines, ranks, table

  few = [2, -7, 9, 0, -7, 2]
  print '(a,6(1x,i0)," |",6(1x,i0))', 'up   ', sort_up(few), grade_up(few, 1)
  print '(a,6(1x,i0)," |",6(1x,i0))', 'down ', sort_down(few), grade_down(few)
  zeros = [0., -1., -0., 0.]
  print '(a,4(1x,i0))', 'zeros', grade_up(zeros, dim=1)
  order(1,:4) = grade_down(words, 1)
  print '(a,4(1x,a)," |",4(1x,i0))', 'words', sort_up(words), order(1,:4)
  wide = [3._10, -1._10, 0.1_10, -2.5_10, 0._10]
  bytes = [5_1, -127_1 - 1_1, 127_1]
  print '(a,5(1x,f0.1)," |",3(1x,i0))', 'wide ', sort_up(wide), sort_down(bytes)
  table = reshape([3, 1, 4, 2], [2, 2])
  print '(a,8(1x,i0)," |",4(1x,i0))', 'table', grade_up(table), sort_down(table, 1)
  bits = [0, 1, 4, 7, -1, -4]
  print '(a,6(1x,i0)," |",3(1x,i0)," | ",i0)', 'bits ', ilen(bits), leadz(bits(3)), &
       popcnt(bits(3) + 1), poppar(bits(3) + 1), ilen(-9)

  ! Many equal keys: the grade is a stable permutation that sorts them.
  forall (i = 1:n) keys(i) = mod(i*37, 101) - 50
  order = grade_down(keys)
  sorted = sort_down(keys)
  failures = count(sorted /= mod(order(1,:)*37, 101) - 50) + count(sorted(2:) > sorted(:n-1)) &
       + count(sorted(2:) == sorted(:n-1) .and. order(1,2:) <= order(1,:n-1))
  keys = 3
  failures = failures + count(sort_up(keys) /= 3) + size(sort_up(keys(:0)))

  forall (i = 1:n) x(i) = (mod(i*7919, n) - 1000)/8d0
  y = sort_up(x)
  forall (i = 1:n) y(i) = y(i) - (i - 1001)/8d0
  failures = failures + count(y /= 0)

  ! Fewer lines than ranks, and many short ones.
  forall (i = 1:rows, j = 1:columns) lines(i,j) = mod(j*(6*i + 1), columns)
  ranks = grade_up(lines, dim=2)
  forall (i = 1:rows, j = 1:columns) ranks(i,j) = mod(ranks(i,j)*(6*i + 1), columns) - (j - 1)
  failures = failures + count(ranks /= 0)
  ranks = sort_up(lines, 1)
  failures = failures + count(ranks(1,:) /= min(lines(1,:), lines(2,:))) &
       + count(ranks(2,:) /= max(lines(1,:), lines(2,:)))
  print '(a,1x,i0)', 'failures', failures
end program
