! PROCS: 1 4
! FLAGS: -Werror=replicated -O1
! DUMP comm: gathers b, marked by inspector 1
! DUMP comm: gathers x, marked by inspector 3
! DUMP comm: gathers all of next
! FLAGS: -fno-inspect -Wno-replicated -O0
! DUMP-NOT comm: irregular loop
program reads
  implicit none
  type item
    integer :: link, weight
    character(len=3) :: tag
  end type
  integer, parameter :: n = 53, m = 11
  integer :: a(n), b(n), x(-3:n), p(n), q(n), next(n), c(n), table(n), whole(n)
  integer :: ptr(n+1), col(3*n), val(3*n), g(m,n), h(m,n), u(m,n), v(3,n)
  type(item) :: items(n)
  character(len=4) :: names(n), picked(n)
!HPF$ DISTRIBUTE (BLOCK) :: a, b, p, q, next, ptr, col, val, items, names, picked
!HPF$ DISTRIBUTE x(CYCLIC(2))
!HPF$ DISTRIBUTE c(CYCLIC)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: g, h
!HPF$ DISTRIBUTE u(BLOCK,*)
!HPF$ DISTRIBUTE v(*,BLOCK)
  integer :: i, j, k, e, s, step, shift, best, place
  real :: half

  do i = 1, n
    b(i) = i*i
    p(i) = mod(7*i, n) + 1
    q(i) = mod(i*i, n) + 1
    next(i) = merge(0, i + 5, i + 5 > n)
    items(i) = item(mod(3*i, n + 9) - 8, i, 'a' // achar(65 + mod(i, 26)))
    names(i) = achar(97 + mod(i, 26)) // 'xy'
    v(:,i) = (/ i, 2*i, 5 - i /)
  end do
  forall (i = -3:n) x(i) = 100 - 3*i
  forall (i = 1:n) table(i) = n + 1 - i
  forall (i = 1:n+1) ptr(i) = 1 + 3*(i - 1) - mod(i - 1, 3)
  forall (i = 1:3*n) col(i) = mod(11*i, n) + 1
  forall (i = 1:3*n) val(i) = mod(i, 5)
  forall (i = 1:m, j = 1:n) g(i,j) = i + 17*j

  ! The schedule follows the data, the index arrays and the scalars.
  shift = 0
  do step = 1, 8
    if (step == 3) p(7) = 50
    if (step == 4) b = b + 1
    if (step == 5) shift = 3
    if (step == 6) table(2) = 1
    if (step == 7) p = q
    do i = 1, n
      a(i) = b(mod(p(i) + shift, n) + 1) - 2*b(table(i))
    end do
    call show('reuse', a)
  end do

  do i = n, 2, -3
    a(i) = x(q(p(q(i))) - 4) + b(i - 1)
  end do
  call show('levels', a)

  do i = 1, n
    s = 0
    do e = ptr(i), ptr(i+1) - 1
      s = s + val(e)*b(col(e))
    end do
    c(i) = s
    whole(i) = 2*s
  end do
  call show('rows', c)
  do i = 1, n
    half = 0.5
    do e = ptr(i), ptr(min(i + mod(i, 6), n)) - 1
      half = half - 0.5*b(col(e))
    end do
    c(i) = int(2*half)
  end do
  call show('long rows', c)
  call show('replicated', whole)

  do i = 1, n
    s = 0
    k = i
    do while (k /= 0)
      s = s + b(k)
      if (s > 4000) exit
      k = next(k)
    end do
    a(i) = s
  end do
  call show('list', a)

!HPF$ INDEPENDENT
  do i = 1, n
    if (items(i)%link < 1) cycle
    a(i) = items(items(i)%link)%link
    items(i)%weight = iachar(items(items(i)%link)%tag(2:2))
  end do
  call show('items', a + items%weight)

  picked = names(p)
  print *, picked(1), picked(n/2), picked(n)

  do j = 1, n
    do i = 1, m
      h(i,j) = g(mod(q(j), m) + 1, p(i)) + sum(v(:,p(j)))
    end do
  end do
  do j = 2, n
    k = table(j)
    do i = 1, m
      u(i,j) = h(i,k)
    end do
  end do
  print *, sum(h*g), sum(u(:,2:)*g(:,2:))

  s = 0
  best = -1
  do i = 1, n
    k = b(table(i))
    s = s + i*k
    if (mod(k, 97) > best) then
      best = mod(k, 97)
      place = i
    end if
  end do
  print *, s, best, place, k, i

  call sparse(2000000)
contains
  subroutine show(what, values)
    character(*), intent(in) :: what
    integer, intent(in) :: values(n)
    integer :: i
    print *, what, sum(values*(/ (mod(i, 7) + 1, i = 1, n) /))
  end subroutine

  ! So few elements are used that their copies are packed.
  subroutine sparse(length)
    integer, intent(in) :: length
    integer :: far(length), tally(length), at(3000), got(3000), i, pass
!HPF$ DISTRIBUTE (BLOCK) :: far, tally, at, got
    forall (i = 1:length) far(i) = length - mod(7*i, length)
    forall (i = 1:3000) at(i) = mod(611953_8*i, int(length, 8)) + 1
    tally = 1
    do pass = 1, 2
      do i = 1, 3000
        got(i) = mod(far(far(at(i))), 1000)
        tally(at(i)) = tally(at(i)) + i
      end do
!HPF$ INDEPENDENT
      do i = 1, 3000
        far(at(i)) = far(at(i))/2 + 1
      end do
      print *, sum(got), sum(tally*mod(far, 5))
    end do
    ! Long enough to run in strips, with and without prefetching.
    do i = length, 1, -2
      if (far(length + 1 - far(i)) > 1000) tally(i) = mod(far(length + 1 - far(i)), 9)
    end do
    print *, sum(tally*mod(far, 5))
  end subroutine
end program
