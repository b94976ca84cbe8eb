! Prefix and suffix scans of distributed and replicated arrays, against their definition.
! PROCS: 1 3 4
! FLAGS: -O1 -Werror=replicated
! OUTPUT: sum      1 4 9 16 25 | 0 1 4 9 16 | 25 24 21 16 9
! OUTPUT: segments 1 4 5 7 16 | 1 1 5 7 7 | 3 3 5 9 9
! OUTPUT: others   1 3 15 105 945 | 7 7 7 7 0 | 1 1 1 1 1 | 1 2 7 0 9
! OUTPUT: logical  T T F F F | T T T T F | T F F T T | 0 1 2 2 3
! OUTPUT: strings  ab ab ef
! OUTPUT: complex  -1.0 .0
! OUTPUT: failures 0
program scans
  use hpf_library
  implicit none
  integer, parameter :: m = 13, n = 11, long = 9001
  integer :: a(m,n), b(m,n), c(m,n), plain(m,n), v(long), w(long), five(5), failures, i, j, dim
  logical :: mask(m,n), segment(m,n), marks(long), l5(5), s5(5), exclusive
  real(8), allocatable :: x(:), y(:)
  character(2) :: words(3) = ['ab', 'cd', 'ef']
  complex :: z(2)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ DISTRIBUTE b(*,BLOCK)
!HPF$ DISTRIBUTE c(CYCLIC(2),*)
!HPF$ ALIGN WITH a :: mask, segment
!HPF$ DISTRIBUTE (BLOCK) :: v, w, marks, five, l5, x, y, words, z

  five = [1, 3, 5, 7, 9]
  l5 = [.true., .true., .false., .true., .false.]
  s5 = [.true., .true., .false., .true., .true.]
  print 1, 'sum     ', sum_prefix(five), sum_prefix(five, exclusive=.true.), sum_suffix(five)
  print 1, 'segments', sum_prefix(five, segment=s5), copy_prefix(five, segment=s5), &
       copy_suffix(five, segment=s5)
  print 1, 'others  ', product_prefix(five), max(maxval_suffix(five, mask=l5), 0), &
       iall_prefix(five), iparity_prefix(five)
  print '(a,3(5l2," |"),5(1x,i0))', 'logical ', all_prefix(l5), any_suffix(l5), parity_prefix(l5), &
       count_prefix(mask=l5, exclusive=.true.)
  print '(a,3(1x,a))', 'strings ', copy_prefix(words, segment=s5(:3))
  z = (0, 1)
  z = product_prefix(z)
  print '(a,2(1x,f0.1))', 'complex ', z(2)
1 format (a,*(5(1x,i0),:," |"))

  failures = 0
  forall (i = 1:m, j = 1:n)
     a(i,j) = mod(7*i + 3*j*j, 19) - 6
     mask(i,j) = mod(i + j*j, 5) /= 0
     segment(i,j) = mod(i*j + j, 23) < 17
  end forall
  do i = 0, 1
     exclusive = i == 1
     b = sum_prefix(a, mask=mask, segment=segment, exclusive=exclusive)
     call check(b, 0, 1)
     plain = sum_suffix(a, mask=mask, segment=segment, exclusive=exclusive)
     b = plain
     call check(b, 0, -1)
     do dim = 1, 2
        c = merge(a, 0, mask)
        c = sum_prefix(c, dim, segment=segment, exclusive=exclusive)
        b = c
        call check(b, dim, 1)
        b = 1 + sum_suffix(a, dim, mask, segment, exclusive) - 1
        call check(b, dim, -1)
     end do
  end do

  exclusive = .true.
  b = sum_suffix(a, 1, mask, segment, .true.)
  call check(b, 1, -1)
  exclusive = .false.
  b = merge(a, 0, mask)
  b = sum_prefix(b, 2, segment=segment)
  call check(b, 2, 1)
  plain = b
  failures = failures + count(maxval_suffix(plain, 2) /= -minval_suffix(-b, 2))

  ! Longer than a piece, in place, reversed and strided.
  forall (i = 1:long) v(i) = i
  forall (i = 1:long) marks(i) = i <= 5000
  w = sum_prefix(v, segment=marks)
  forall (i = 1:long) w(i) = w(i) - i*(i + 1)/2 + merge(0, 2500*5001, i <= 5000)
  failures = failures + count(w /= 0)
  w(long:1:-2) = minval_prefix(v(1:long:2) - long) + maxval_prefix(-v(:4501), mask=.true.)
  failures = failures + count(w(1:long:2) /= -long) + count(w(2:long:2) /= 0)
  allocate (x(0:long))
  x = 0.5
  y = sum_suffix(x)
  x = sum_prefix(x)
  failures = failures + count(x + y /= (long + 2)/2d0) + size(sum_prefix(v(3:2)))
  print '(a,1x,i0)', 'failures', failures

contains

  subroutine check(result, dim, direction)
    integer, intent(in) :: result(m,n), dim, direction
    integer :: got(m*n), values(m*n), k, step, at, total
    logical :: marks(m*n)
    got = pack(result, .true.)
    values = reshape(merge(a, 0, mask), [m*n])
    marks = reshape(segment, [m*n])
    step = direction*merge(m, 1, dim == 2)
    do k = 1, m*n
       total = merge(0, values(k), exclusive)
       at = k - step
       do while (at >= 1 .and. at <= m*n)
          if (marks(at) .neqv. marks(k)) exit
          if (dim == 1 .and. (at - 1)/m /= (k - 1)/m) exit
          total = total + values(at)
          at = at - step
       end do
       if (got(k) /= total) failures = failures + 1
    end do
  end subroutine
end program
